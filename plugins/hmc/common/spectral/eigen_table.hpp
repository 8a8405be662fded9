// A table of the correlation's eigenvalues as piecewise polynomials in rho. It is computed in
// double, and depends only on the grid. An eigenvalue is an entire function of rho, so the
// polynomials converge quickly. The pieces are narrow enough for float32 coefficients to keep the
// relative accuracy of even the smallest eigenvalue.
#pragma once

#include <array>
#include <numeric>
#include <vector>

#include "gpuharness/launch.hpp"
#include "plugins/hmc/operation/sizes.hpp"

namespace hmc {

inline constexpr unsigned table_pieces = 16;  // of equal width in log rho
inline constexpr unsigned table_terms = 8;

// A range of rho, which the polynomials' variable maps to [-1, 1].
struct Piece {
  float middle;
  float per_half_width;
};

struct alignas(16) Polynomial {
  std::array<float, table_terms> coefficients;
};

struct alignas(8) Root {
  float value;  // s, the square root of an eigenvalue
  float slope;  // ds / d rho
};

std::vector<Piece> make_pieces();

// Fits the polynomials for the `wanted` indices into the octant of frequencies, piece by piece.
std::vector<Polynomial> fit_eigenvalues(const Sizes& sizes, const std::vector<Piece>& pieces,
                                        const std::vector<unsigned>& wanted);

// The most host memory that fit_eigenvalues needs for the whole octant.
std::uint64_t fitting_bytes(const Sizes& sizes);

struct EigenTable {
  // The table at one rho.
  struct At {
    [[nodiscard]] GH_HOST_DEVICE Root root(const Polynomial& polynomial) const {
      float value = polynomial.coefficients[table_terms - 1];
      float derivative = 0;
      for (int term = table_terms - 2; term >= 0; --term) {
        derivative = derivative * x + value;
        value = value * x + polynomial.coefficients[term];
      }
      if (value <= 0) return {0, 0};
      const float s = sqrtf(value);
      return {s, derivative * per_half_width / (2 * s)};
    }

    const Polynomial* polynomials;
    float x;
    float per_half_width;
  };

  // Place i of the table holds the frequency with the index wanted[i] in the octant.
  template <class Device>
  static EigenTable make(const Sizes& sizes, const gh::Setup& setup,
                         const std::vector<unsigned>& wanted) {
    const std::vector<Piece> made = make_pieces();
    return {static_cast<unsigned>(wanted.size()),
            static_cast<float>(table_pieces / std::log2(rho_max / rho_min)),
            Device::upload(setup, made),
            Device::upload(setup, fit_eigenvalues(sizes, made, wanted))};
  }

  template <class Device>
  static EigenTable make(const Sizes& sizes, const gh::Setup& setup) {
    std::vector<unsigned> all(sizes.grid.octant().volume());
    std::iota(all.begin(), all.end(), 0);
    return make<Device>(sizes, setup, all);
  }

  // The clamp gives every rho a valid piece, even NaN.
  [[nodiscard]] GH_HOST_DEVICE At at(float rho) const {
    const float octaves = log2f(rho * static_cast<float>(1 / rho_min));
    const auto number =
        static_cast<unsigned>(fminf(fmaxf(octaves * pieces_per_octave, 0), table_pieces - 1));
    const Piece piece = pieces[number];
    return {polynomials + std::size_t{number} * places, (rho - piece.middle) * piece.per_half_width,
            piece.per_half_width};
  }

  // Reads 32 bytes.
  [[nodiscard]] GH_HOST_DEVICE Root root(float rho, unsigned place) const {
    const At here = at(rho);
    const Polynomial polynomial = here.polynomials[place];
    return here.root(polynomial);
  }

  unsigned places;
  float pieces_per_octave;
  const Piece* pieces;
  const Polynomial* polynomials;
};

}  // namespace hmc

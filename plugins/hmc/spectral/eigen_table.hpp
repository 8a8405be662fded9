// The correlation's eigenvalues as piecewise polynomials in rho, made in double from the grid
// alone. An eigenvalue is an entire function of rho, so they converge quickly, and a piece is so
// narrow that float32 coefficients keep even the smallest eigenvalue's digits.
#pragma once

#include <array>
#include <vector>

#include "gpuharness/launch.hpp"
#include "plugins/hmc/sizes.hpp"

namespace hmc {

inline constexpr unsigned table_pieces = 16;  // of equal width in log rho
inline constexpr unsigned table_terms = 8;

// Its variable runs from -1 to 1.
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

// Piece by piece, for each place of the octant of frequencies.
std::vector<Polynomial> fit_eigenvalues(const Sizes& sizes, const std::vector<Piece>& pieces);

struct EigenTable {
  template <class Device>
  static EigenTable make(const Sizes& sizes, const gh::Setup& setup) {
    const std::vector<Piece> made = make_pieces();
    return {sizes.grid.octant().volume(),
            static_cast<float>(table_pieces / std::log2(rho_max / rho_min)),
            Device::upload(setup, made), Device::upload(setup, fit_eigenvalues(sizes, made))};
  }

  // Reads 32 bytes. Any rho, NaN too, finds a piece.
  [[nodiscard]] GH_HOST_DEVICE Root root(float rho, unsigned place) const {
    const float octaves = log2f(rho * static_cast<float>(1 / rho_min));
    const auto number =
        static_cast<unsigned>(fminf(fmaxf(octaves * pieces_per_octave, 0), table_pieces - 1));
    const Polynomial polynomial = polynomials[number * places + place];
    const Piece piece = pieces[number];
    const float x = (rho - piece.middle) * piece.per_half_width;
    float value = polynomial.coefficients[table_terms - 1];
    float derivative = 0;
    for (int term = table_terms - 2; term >= 0; --term) {
      derivative = derivative * x + value;
      value = value * x + polynomial.coefficients[term];
    }
    if (value <= 0) return {0, 0};
    const float s = sqrtf(value);
    return {s, derivative * piece.per_half_width / (2 * s)};
  }

  unsigned places;
  float pieces_per_octave;
  const Piece* pieces;
  const Polynomial* polynomials;
};

}  // namespace hmc

#include "plugins/hmc/common/spectral/eigen_table.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpuharness/parallel.hpp"

namespace hmc {
namespace {

using Values = std::vector<double>;

// Correlations below exp(-60) are taken as zero. On 2^26 sites they add up to less than 10^-18.
constexpr double negligible_decay = 60;

// The Fourier transform of an even function of period n, as a matrix on its n / 2 + 1 values.
struct CosineMatrix {
  static constexpr std::size_t rows_at_once = 4;

  explicit CosineMatrix(unsigned n) : size{n / 2 + 1} {
    for (unsigned a = 0; a < size; ++a) {
      const double images = a == 0 || 2 * a == n ? 1 : 2;
      for (unsigned k = 0; k < size; ++k) {
        entries.push_back(images * std::cos(2 * std::numbers::pi * (a * k % n) / n));
      }
    }
    entries.resize(entries.size() + rows_at_once * size);
  }

  // Transforms the slowest axis and makes it the fastest, so three of these restore the order.
  void apply(const Values& in, Values& out) const {
    const std::size_t lines = in.size() / size;
    for (std::size_t line = 0; line < lines; ++line) {
      double* const sums = &out[line * size];
      std::fill_n(sums, size, 0);
      for (std::size_t a = 0; a < size; a += rows_at_once) {
        std::array<double, rows_at_once> values{};
        for (std::size_t r = 0; r < rows_at_once && a + r < size; ++r)
          values[r] = in[(a + r) * lines + line];
        if (values != decltype(values){}) add_rows(values, &entries[a * size], sums);
      }
    }
  }

  void add_rows(const std::array<double, rows_at_once>& values, const double* rows,
                double* sums) const {
#pragma omp simd
    for (std::size_t k = 0; k < size; ++k) {
      sums[k] += (values[0] * rows[k] + values[1] * rows[size + k]) +
                 (values[2] * rows[2 * size + k] + values[3] * rows[3 * size + k]);
    }
  }

  std::size_t size;
  Values entries;
};

double chebyshev_node(unsigned node) {
  return std::cos(std::numbers::pi * (node + 0.5) / table_terms);
}

// The coefficients of the polynomial that is 1 at this node and 0 at the others.
std::array<double, table_terms> cardinal_polynomial(unsigned node) {
  std::array<double, table_terms> coefficients{1};
  for (unsigned other = 0; other < table_terms; ++other) {
    if (other == node) continue;
    const double zero = chebyshev_node(other);
    for (int term = table_terms - 1; term >= 0; --term) {
      const double shifted = term == 0 ? 0 : coefficients[term - 1];
      coefficients[term] = (shifted - zero * coefficients[term]) / (chebyshev_node(node) - zero);
    }
  }
  return coefficients;
}

}  // namespace

std::vector<Piece> make_pieces() {
  const auto edge = [](double i) {
    return rho_min * std::pow(rho_max / rho_min, i / table_pieces);
  };
  std::vector<Piece> pieces(table_pieces);
  for (unsigned i = 0; i < table_pieces; ++i) {
    pieces[i] = {static_cast<float>((edge(i) + edge(i + 1)) / 2),
                 static_cast<float>(2 / (edge(i + 1) - edge(i)))};
  }
  return pieces;
}

std::vector<Polynomial> fit_eigenvalues(const Sizes& sizes, const std::vector<Piece>& pieces,
                                        const std::vector<unsigned>& wanted) {
  const Extents octant = sizes.grid.octant();
  const std::size_t places = wanted.size();
  Values decay(octant.volume());
  gh::parallel_for(decay.size(), [&](std::size_t place) {
    const auto [x, y, z] = octant.voxel(static_cast<unsigned>(place));
    decay[place] = std::pow(sizes.spacing * std::hypot(x, y, z), distance_power) / 100;
  });
  const std::array matrices{CosineMatrix{sizes.grid.z}, CosineMatrix{sizes.grid.y},
                            CosineMatrix{sizes.grid.x}};

  std::vector<Polynomial> table(pieces.size() * places);
  gh::parallel_ranges(pieces.size(), 1, [&](std::size_t number, std::size_t) {
    std::vector<std::array<double, table_terms>> fit(places);
    Values values(decay.size());
    Values transformed(decay.size());
    for (unsigned node = 0; node < table_terms; ++node) {
      const double rho =
          pieces[number].middle + chebyshev_node(node) / pieces[number].per_half_width;
      for (std::size_t place = 0; place < decay.size(); ++place)
        values[place] = rho * decay[place] < negligible_decay ? std::exp(-rho * decay[place]) : 0;
      for (const CosineMatrix& matrix : matrices) {
        matrix.apply(values, transformed);
        values.swap(transformed);
      }
      const auto cardinal = cardinal_polynomial(node);
      for (unsigned place = 0; place < places; ++place) {
        for (unsigned term = 0; term < table_terms; ++term) {
          fit[place][term] += values[wanted[place]] * cardinal[term];
        }
      }
    }
    for (unsigned place = 0; place < places; ++place) {
      std::ranges::copy(fit[place], table[number * places + place].coefficients.begin());
    }
  });
  return table;
}

// Each thread holds one piece in double, and the input and output of a transform.
std::uint64_t fitting_bytes(const Sizes& sizes) {
  const std::uint64_t threads = std::min<std::uint64_t>(omp_get_max_threads(), table_pieces);
  const std::uint64_t doubles = threads * (table_terms + 2) + 2;
  return sizes.grid.octant().volume() *
         (table_pieces * sizeof(Polynomial) + doubles * sizeof(double));
}

}  // namespace hmc

// Gauge-invariant figures of an SU(N) field on a periodic lattice, in double.
#pragma once

#include <Eigen/Core>
#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace references::lattice {

inline constexpr int most_colors = 8;

using Matrix = Eigen::Matrix<std::complex<double>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor,
                             most_colors, most_colors>;

// In the order x, y, z, t, as directions are.
using Coordinates = std::array<std::int64_t, 4>;

// The link that leaves a site in a direction. It is called from many threads, and must not throw.
using Links = std::function<Matrix(const Coordinates& site, int direction)>;

struct Observables {
  double plaquette;           // the mean of Re tr U_m(x) U_n(x + m) U_m(x + n)^+ U_n(x)^+ / N
  double link_trace;          // the mean of Re tr U / N
  double unitarity_defect;    // the largest entry of U U^+ - 1, as a modulus
  double determinant_defect;  // the largest |det U - 1|
};

// The result does not depend on the number of threads.
Observables observe(const Coordinates& extents, const Links& links);

}  // namespace references::lattice

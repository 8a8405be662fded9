// Gauge-invariant observables of an SU(N) field, in double. The lattice is periodic, or it is open
// in time, which means that the time links of its last slice are zero.
#pragma once

#include <Eigen/Core>
#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace references::lattice {

inline constexpr int max_colors = 8;

using Matrix = Eigen::Matrix<std::complex<double>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor,
                             max_colors, max_colors>;

// The order is x, y, z, t, which is also the order of the directions.
using Coordinates = std::array<std::int64_t, 4>;

// The link that leaves a site in a direction. It is called from many threads, and must not throw.
using Links = std::function<Matrix(const Coordinates& site, int direction)>;

struct Observables {
  double plaquette = 0;   // the mean of Re tr U_m(x) U_n(x + m) U_m(x + n)^+ U_n(x)^+ / N
  double link_trace = 0;  // the mean of Re tr U / N

  // The plaquette, except on an open lattice. There the spatial plaquettes of the two end slices
  // have half weight, and the mean is over T - 1 slices.
  double weighted_plaquette = 0;

  // These leave out the zero links of an open lattice.
  double unitarity_defect = 0;    // the largest entry of U U^+ - 1, as a modulus
  double determinant_defect = 0;  // the largest |det U - 1|
};

// The result does not depend on the number of threads.
Observables observe(const Coordinates& extents, const Links& links);

}  // namespace references::lattice

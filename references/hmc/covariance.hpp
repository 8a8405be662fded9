// The power-exponential correlation on the torus, and its symmetric root.
#pragma once

#include <span>

#include "references/hmc/hartley.hpp"
#include "references/hmc/noise.hpp"

namespace references::hmc {

// Both are stored on the octant of frequencies.
struct Roots {
  Reals root;   // s, the square root of an eigenvalue
  Reals slope;  // ds / d rho
};

class Covariance {
 public:
  explicit Covariance(const Grid& grid);

  // Throws std::domain_error if an eigenvalue is not positive.
  [[nodiscard]] Roots roots(double rho, Noise& noise) const;

  // The values must be zero outside the corner `support`.
  void to_spectrum(std::span<double> values, const Extents& support, Noise& noise) const;

  // Computes result = F^-1 (factor * spectrum) in the corner `wanted`. `result` may alias
  // `spectrum`.
  void from_spectrum(std::span<const double> spectrum, const Reals& factor,
                     std::span<double> result, const Extents& wanted, Noise& noise) const;

 private:
  void transform_even(Reals& octant, Noise& noise) const;

  Grid grid_;
  Hartley hartley_;
  double transform_error_;  // in roundings, which add up like a random walk
  Reals decay_;             // D = distance^1.9 / 100, on the octant
};

}  // namespace references::hmc

// The Hartley transform along each axis in turn, whose kernel is cos + sin. It is real, applying it
// twice multiplies by V, and it diagonalises any convolution that is even on every axis, with the
// same eigenvalues as the Fourier transform.
#pragma once

#include <span>

#include "references/hmc/records.hpp"

namespace references::hmc {

// The corner that holds every distinct value of a function that is even on every axis.
constexpr Extents octant_of(const Extents& extents) {
  return {extents[0] / 2 + 1, extents[1] / 2 + 1, extents[2] / 2 + 1};
}

class Hartley {
 public:
  explicit Hartley(const Extents& extents) : extents_{extents} {}

  // The values must be zero outside the corner `support`. The result is valid only in the corner
  // `wanted`.
  void transform(std::span<double> values, const Extents& support, const Extents& wanted) const;

  // Along one axis, for an even function that is given and returned on its octant.
  void transform_even(std::span<double> octant, std::size_t axis) const;

 private:
  void along(std::size_t axis, std::span<double> values, const Extents& stored,
             const Extents& lines) const;

  Extents extents_;
};

}  // namespace references::hmc

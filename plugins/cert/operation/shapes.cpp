#include "plugins/cert/operation/shapes.hpp"

#include <numbers>

namespace cert {

List<Vector> spiral_directions(std::size_t count) {
  const auto direction = [count](std::size_t j) {
    const double z = 1 - static_cast<double>(2 * j + 1) / static_cast<double>(count);
    const double angle = static_cast<double>(j) * std::numbers::pi * (3 - std::sqrt(5.0));
    const double ring = std::sqrt(1 - z * z);
    return Vector{ring * std::cos(angle), ring * std::sin(angle), z};
  };
  return {count, direction};
}

List<Vector> axis_directions() {
  return List<Vector>::owning(
      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}});
}

// The surface |x/a|^3 + |y/b|^3 + |z/c|^3 = 1 is strictly convex.
List<Vector> synthetic_link(std::size_t count) {
  const auto point = [directions = spiral_directions(count)](std::size_t j) {
    const Vector p = directions[j];
    const auto cubed = [&](std::size_t i) { return std::abs(p[i] * p[i] * p[i]); };
    const double norm = std::cbrt(cubed(0) + cubed(1) + cubed(2));
    return Vector{0.055 * p[0] / norm, 0.092 * p[1] / norm, 0.124 * p[2] / norm};
  };
  return {count, point};
}

}  // namespace cert

#include "references/spline/cell.hpp"

namespace references::spline {
namespace {

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// Replaces each zero edge by a unit vector that is orthogonal to the others.
Lattice completed(Lattice axes) {
  for (int k = 0; k < 3; ++k) {
    if (length(axes[k]) > 0) continue;
    const Point& a = axes[(k + 1) % 3];
    const Point& b = axes[(k + 2) % 3];
    Point normal = cross(a, b);
    if (length(normal) == 0) {
      const Point& only = length(a) > 0 ? a : b;
      const Point off_x = cross(only, {1, 0, 0});
      const Point off_y = cross(only, {0, 1, 0});
      normal = length(off_x) > length(off_y) ? off_x : off_y;
    }
    axes[k] = length(normal) > 0 ? minus_scaled({}, -1 / length(normal), normal) : Point{1, 0, 0};
  }
  return axes;
}

}  // namespace

Cell::Cell(const std::optional<Lattice>& lattice) : edges{lattice.value_or(Lattice{})} {
  const Lattice axes = completed(edges);
  for (int k = 0; k < 3; ++k) {
    duals[k] = cross(axes[(k + 1) % 3], axes[(k + 2) % 3]);
    const double volume = dot(duals[k], axes[k]);
    for (double& entry : duals[k]) entry /= volume;
    dual_lengths[k] = length(duals[k]);
    is_periodic[k] = length(edges[k]) > 0;
    is_open = is_open || !is_periodic[k];
    edge_sum += length(edges[k]);
  }
}

Point Cell::wrapped(const Point& position) const {
  Point image = position;
  for (int k = 0; k < 3; ++k)
    image = minus_scaled(image, std::floor(dot(position, duals[k])), edges[k]);
  return image;
}

}  // namespace references::spline

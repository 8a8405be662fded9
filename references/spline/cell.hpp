// The periodic cell in the basis as given. The reference neither reduces nor rotates it.
#pragma once

#include <cmath>
#include <optional>

#include "references/spline/system.hpp"

namespace references::spline {

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double length(const Point& a) { return std::sqrt(dot(a, a)); }

// Returns a - factor * b.
inline Point minus_scaled(const Point& a, double factor, const Point& b) {
  return {a[0] - factor * b[0], a[1] - factor * b[1], a[2] - factor * b[2]};
}

struct Cell {
  explicit Cell(const std::optional<Lattice>& lattice);

  // The position's image whose periodic coordinates are from 0 to 1.
  [[nodiscard]] Point wrapped(const Point& position) const;

  // The largest distance from the origin at which a kernel may work with this position. A kernel
  // must first wrap a position that is further out than the sum of the edge lengths.
  [[nodiscard]] double extent(const Point& position) const {
    return std::fmin(length(position), edge_sum + (is_open ? length(wrapped(position)) : 0));
  }

  Lattice edges{};  // zero along an open axis
  std::array<bool, 3> is_periodic{};
  bool is_open = false;  // true if any axis is open
  double edge_sum = 0;

  // Coordinate k of x is dot(x, duals[k]): a fraction of the edge, or a length along an open axis.
  Lattice duals{};
  Point dual_lengths{};
};

}  // namespace references::spline

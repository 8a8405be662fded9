// Periodic images. In axes that make the lattice lower triangular, space is tiled by equal
// rectangular boxes, each of which is a copy of the cell. We call such a box a brick, and wrap all
// particles into the brick around the origin.
//
// A single pair uses its nearest image. A neighbour search instead visits every periodic copy
// within reach. The two agree because the cutoff lets at most one image of a pair contribute.
//
// The brick of a slab is unbounded along z, and that of a wire along y and z.
#pragma once

#include "plugins/spline/common/cell.hpp"

namespace spline {

class Brick {
 public:
  explicit Brick(const System& system);

  // Returns the position's image in the brick, or in a brick around `anchor`. It works in double,
  // so that a position many cells away keeps its digits. The final clamp keeps every search finite,
  // even for NaN.
  [[nodiscard]] GH_HOST_DEVICE Vec place(Vec x, Vec anchor = {}) const {
    if (is_open_) return x;
    constexpr double rounder = 0x1.8p52;
    Vec64 p = project(frame_, x.as<double>());
    p = p - ((p.z - anchor.z) * per_side_.z + rounder - rounder) * edges_[2];
    p = p - ((p.y - anchor.y) * per_side_.y + rounder - rounder) * edges_[1];
    p.x -= ((p.x - anchor.x) * per_side_.x + rounder - rounder) * edges_[0].x;
    return lower(upper(p.as<float>(), anchor - sides_), anchor + sides_);
  }

  // These rotate a direction from the caller's axes to the brick's, and back.
  [[nodiscard]] GH_HOST_DEVICE Vec to_brick_axes(Vec v) const { return project(frame32_, v); }
  [[nodiscard]] GH_HOST_DEVICE Vec from_brick_axes(Vec v) const { return combine(frame32_, v); }

  // Wraps a difference into the brick, by Babai's nearest-plane method. Every other image is at
  // least `inradius` long.
  [[nodiscard]] GH_HOST_DEVICE Vec wrapped(Vec d) const { return wrap_x(wrap_y(wrap_z(d))); }
  [[nodiscard]] GH_HOST_DEVICE float inradius() const { return inradius_; }

  // The box that holds every wrapped difference.
  [[nodiscard]] GH_HOST_DEVICE Box bounds() const { return {{}, 0.5f * sides_}; }

  // The lattice vectors, which are zero along open axes.
  [[nodiscard]] GH_HOST_DEVICE const Rows<float>& edges() const { return edges32_; }

  // The image within the cutoff, if there is one. A cutoff between `inradius` and the Wigner-Seitz
  // radius also needs the second nearest planes in y and z: four images in all.
  [[nodiscard]] GH_HOST_DEVICE Vec nearest(Vec d) const {
    if (!is_tight_) return wrapped(d);
    const Vec layer = wrap_z(d);
    return shorter(in_layer(layer), in_layer(layer - copysignf(1, layer.z) * edges32_[2]));
  }

 private:
  friend class Shifts;

  // Rounds to an integer by adding and subtracting a large number, which is faster than rint.
  GH_HOST_DEVICE static float whole(float x) { return x + 0x1.8p23f - 0x1.8p23f; }
  GH_HOST_DEVICE static Vec shorter(Vec a, Vec b) { return dot(a, a) <= dot(b, b) ? a : b; }

  [[nodiscard]] GH_HOST_DEVICE Vec wrap_z(Vec d) const {
    return d - whole(d.z * per_side32_.z) * edges32_[2];
  }
  [[nodiscard]] GH_HOST_DEVICE Vec wrap_y(Vec d) const {
    const float steps = whole(d.y * per_side32_.y);
    return {d.x - steps * edges32_[1].x, d.y - steps * edges32_[1].y, d.z};
  }
  [[nodiscard]] GH_HOST_DEVICE Vec wrap_x(Vec d) const {
    return {d.x - whole(d.x * per_side32_.x) * edges32_[0].x, d.y, d.z};
  }
  [[nodiscard]] GH_HOST_DEVICE Vec in_layer(Vec d) const {
    const Vec row = wrap_y(d);
    return shorter(wrap_x(row), wrap_x(row - copysignf(1, row.y) * edges32_[1]));
  }

  Basis frame_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Basis edges_{};  // zero along open axes
  Vec64 per_side_{};
  Rows<float> frame32_{};
  Rows<float> edges32_{};
  Vec per_side32_{};
  Vec sides_{far_away, far_away, far_away};
  float inradius_ = INFINITY;
  bool is_open_;
  bool is_tight_ = false;
};

// Iterates over the lattice vectors that bring the box `movable` within `reach` of `fixed`. In an
// open cell, the only candidate is the zero vector.
class Shifts {
 public:
  GH_HOST_DEVICE Shifts(const Brick& brick, const Box& movable, const Box& fixed, float reach)
      : room_{fixed.centre - movable.centre, fixed.half + movable.half},
        reach_{reach},
        k_{steps(room_.centre.z, room_.half.z, brick.per_side32_.z)} {}

  GH_HOST_DEVICE bool next(const Brick& brick, Vec& shift) {
    const auto& [a, b, c] = brick.edges32_;
    const Vec per = brick.per_side32_;
    do {
      while (!i_.advance()) {
        while (!j_.advance()) {
          if (!k_.advance()) return false;
          j_ = steps(room_.centre.y - k_.at * c.y, room_.half.y, per.y);
        }
        i_ = steps(room_.centre.x - k_.at * c.x - j_.at * b.x, room_.half.x, per.x);
      }
      shift = {k_.at * c.x + j_.at * b.x + i_.at * a.x, k_.at * c.y + j_.at * b.y, k_.at * c.z};
    } while (room_.gap_squared(shift) >= reach_ * reach_);
    return true;
  }

 private:
  struct Steps {
    float at = 0;
    float last = 0;
    GH_HOST_DEVICE bool advance() { return ++at <= last; }
  };

  [[nodiscard]] GH_HOST_DEVICE Steps steps(float centre, float half, float per_side) const {
    return {ceilf((centre - half - reach_) * per_side) - 1, (centre + half + reach_) * per_side};
  }

  Box room_;
  float reach_;
  Steps k_, j_, i_;
};

}  // namespace spline

// Three-vectors and boxes, for the host and the device.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

#include "gpuharness/cuda.hpp"

namespace spline {

template <class T>
struct Vector3 {
  T x, y, z;

  template <class U>
  [[nodiscard]] GH_HOST_DEVICE Vector3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  friend GH_HOST_DEVICE Vector3 operator+(Vector3 a, Vector3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend GH_HOST_DEVICE Vector3 operator-(Vector3 a, Vector3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend GH_HOST_DEVICE Vector3 operator*(T factor, Vector3 a) {
    return {factor * a.x, factor * a.y, factor * a.z};
  }
  friend GH_HOST_DEVICE T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend GH_HOST_DEVICE T norm(Vector3 a) { return std::sqrt(dot(a, a)); }
};

using Vec = Vector3<float>;
using Vec64 = Vector3<double>;

template <class T>
using Rows = std::array<Vector3<T>, 3>;

// The dot product of each row with v.
template <class T>
GH_HOST_DEVICE Vector3<T> project(const Rows<T>& rows, Vector3<T> v) {
  return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
}

// The sum of the rows, weighted by v.
template <class T>
GH_HOST_DEVICE Vector3<T> combine(const Rows<T>& rows, Vector3<T> v) {
  return v.x * rows[0] + v.y * rows[1] + v.z * rows[2];
}

GH_HOST_DEVICE inline Vec lower(Vec a, Vec b) {
  return {fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)};
}

GH_HOST_DEVICE inline Vec upper(Vec a, Vec b) {
  return {fmaxf(a.x, b.x), fmaxf(a.y, b.y), fmaxf(a.z, b.z)};
}

struct alignas(16) Box {
  Vec centre;
  alignas(16) Vec half;

  [[nodiscard]] GH_HOST_DEVICE Box widened(Vec by) const { return {centre, half + by}; }

  // The square of the distance from the point to the box.
  [[nodiscard]] GH_HOST_DEVICE float gap_squared(Vec point) const {
    const auto outside = [](float offset, float limit) {
      const float excess = fabsf(offset) - limit;
      return excess > 0 ? excess : 0.0f;
    };
    const Vec offset = point - centre;
    const Vec gap{outside(offset.x, half.x), outside(offset.y, half.y), outside(offset.z, half.z)};
    return dot(gap, gap);
  }
};

// The smallest box around a set of points.
struct BoundingBox {
  Vec low{INFINITY, INFINITY, INFINITY};
  Vec high{-INFINITY, -INFINITY, -INFINITY};

  GH_HOST_DEVICE void include(Vec point) {
    low = lower(low, point);
    high = upper(high, point);
  }

  [[nodiscard]] GH_HOST_DEVICE Box box() const {
    return {0.5f * (low + high), 0.5f * (high - low)};
  }
};

// A position with a number: an electron's index or slot, or an ion's species.
struct alignas(16) Site {
  Vec at;
  int tag;
};

// The coordinate of padding in lists and tiles. It is beyond every cutoff, and its square is
// finite.
inline constexpr float far_away = 1e15f;

// Vector i of an array of interleaved x, y and z.
GH_HOST_DEVICE inline Vec load(const float* xyz, std::size_t i) {
  return {xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]};
}

GH_HOST_DEVICE inline void store(float* xyz, Vec v) {
  xyz[0] = v.x;
  xyz[1] = v.y;
  xyz[2] = v.z;
}

}  // namespace spline

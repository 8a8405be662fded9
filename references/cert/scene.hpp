// One question: does this body stay inside this polytope during this motion?
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "references/list.hpp"

namespace references::cert {

using Vector = std::array<double, 3>;
using Matrix = std::array<Vector, 3>;  // by rows

inline constexpr Matrix identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

inline double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline double length(const Vector& a) { return std::sqrt(dot(a, a)); }

inline Vector times(const Matrix& m, const Vector& v) {
  return {dot(m[0], v), dot(m[1], v), dot(m[2], v)};
}

inline Vector scaled(const Vector& v, double factor) {
  return {factor * v[0], factor * v[1], factor * v[2]};
}

// A point x is inside if normal . x < offset.
struct Face {
  Vector normal;
  double offset;
};

enum class Form : std::uint8_t {
  around_body,  // form 1: the polytope is placed at the body's start, and dilated
  stored        // form 2: the body starts at t0 in it. r0 and dilate play no part
};

struct Motion {
  Form form = Form::around_body;
  Matrix r0 = identity;
  Matrix rv = identity;
  Vector t0{};
  Vector dt{};
  double gamma = 0;
  double dilate = 0;
};

struct Scene {
  List<Vector> vertices;
  List<Face> faces;
  Motion motion;
};

}  // namespace references::cert

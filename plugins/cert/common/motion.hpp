// A query in float32, as every variant reads it.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "gpuharness/cuda.hpp"

namespace cert {

struct Vec {
  float x, y, z;
};

GH_HOST_DEVICE inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
GH_HOST_DEVICE inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
GH_HOST_DEVICE inline Vec operator*(float f, Vec a) { return {f * a.x, f * a.y, f * a.z}; }
GH_HOST_DEVICE inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// A matrix, stored as its three rows.
struct Mat {
  Vec x, y, z;
};

GH_HOST_DEVICE inline Vec operator*(const Mat& m, Vec v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}

GH_HOST_DEVICE inline Vec operator*(Vec row, const Mat& m) {
  return row.x * m.x + row.y * m.y + row.z * m.z;
}

GH_HOST_DEVICE inline float sum_of_squares(const Mat& m) {
  return dot(m.x, m.x) + dot(m.y, m.y) + dot(m.z, m.z);
}

// A vector and a scalar, aligned so that one instruction loads both.
struct alignas(16) Vec4 {
  Vec xyz;
  float w;
};

// Form 2 has the identity for r0 and no dilation.
struct Motion {
  Mat r0, rv;
  Vec t0, dt;
  float gamma, dilate;
  bool is_stored;  // true in form 2
  std::uint32_t body, polytope;
};

// A batch as a structure of arrays. `r0` and `dilate` are null in form 2. `body` and `polytope` are
// null if their pool has only one part.
struct Motions {
  const float *r0, *rv, *t0, *dt, *gamma, *dilate;
  const std::int32_t *body, *polytope;
  std::size_t count;

  GH_HOST_DEVICE Motion operator[](std::size_t q) const {
    const auto vec = [&](const float* rows) {
      return Vec{rows[q], rows[count + q], rows[2 * count + q]};
    };
    const auto mat = [&](const float* rows) {
      return Mat{vec(rows), vec(rows + 3 * count), vec(rows + 6 * count)};
    };
    const bool is_stored = r0 == nullptr;
    return {is_stored ? Mat{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} : mat(r0),
            mat(rv),
            vec(t0),
            vec(dt),
            gamma[q],
            is_stored ? 0 : dilate[q],
            is_stored,
            body ? static_cast<std::uint32_t>(body[q]) : 0,
            polytope ? static_cast<std::uint32_t>(polytope[q]) : 0};
  }
};

// The range of one body's vertices, or of one polytope's faces, in its pool.
struct Part {
  std::uint32_t first, count;
  float size;  // the largest |v| or |d0|; NaN if an entry is not finite
};

// The values that all vertex-face pairs of a motion share.
struct Query {
  GH_HOST_DEVICE Query(const Motion& m, const Part& body, const Part& polytope)
      : normal_to_axis{m.rv.x * m.r0, m.rv.y * m.r0, m.rv.z * m.r0},
        rv{m.rv},
        start{m.is_stored ? m.t0 : Vec{0, 0, 0}},
        dt{m.dt},
        gamma{m.gamma},
        dilate{m.dilate} {
    const float lengths = body.size + polytope.size + std::sqrt(dot(dt, dt)) +
                          std::sqrt(dot(start, start)) + std::abs(dilate);
    // Form 1 does not use t0. Multiplying it by zero makes the size NaN if t0 is not finite.
    const float size = (1 + gamma * gamma) * lengths + dot(m.t0, {0, 0, 0});
    const bool is_usable =
        size > 0x1p-31F && size < 0x1p60F && sum_of_squares(m.rv) + sum_of_squares(m.r0) < 7;
    limit = is_usable ? -64 * 0x1p-24F * size : std::numeric_limits<float>::quiet_NaN();
  }

  GH_HOST_DEVICE bool is_usable() const { return limit < 0; }

  // The part of a vertex's distance beyond the face that is the same for all vertices, at s = 0.
  GH_HOST_DEVICE float offset(Vec n, float d0) const { return dot(n, start) - d0 - dilate; }

  Mat normal_to_axis;
  Mat rv;
  Vec start;
  Vec dt;
  float gamma;
  float dilate;

  // Minus the tolerance E. A pair is clear only if its maximum is below this. If an input is not
  // finite, or the arithmetic might overflow or underflow, the limit is NaN and every comparison
  // fails. Otherwise the arithmetic produces no NaN, so fmax cannot hide one.
  float limit;
};

}  // namespace cert

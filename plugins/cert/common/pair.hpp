// Tests one vertex against one face from scratch, with the cubic in powers of s. Also writes the
// debug record.
#pragma once

#include "plugins/cert/common/motion.hpp"

namespace cert {

inline constexpr std::uint32_t recorded_pairs = 10;
inline constexpr std::uint32_t record_floats = 70;

struct Cubic {
  float c0, c1, c2, c3;

  GH_HOST_DEVICE float operator()(float s) const { return c0 + s * (c1 + s * (c2 + s * c3)); }
};

// These are used only to locate a turning point, where p is flat, and to pick a cell of the support
// map. The GPU's approximate instructions, good to a few roundings, are enough for both.
#ifdef __CUDA_ARCH__
__device__ inline float fast_divide(float a, float b) { return __fdividef(a, b); }
__device__ inline float fast_sqrt(float x) { return x * rsqrtf(x); }
#else
inline float fast_divide(float a, float b) { return a / b; }
inline float fast_sqrt(float x) { return std::sqrt(x); }
#endif

// The larger of `ends` and the peak of p inside (0, 1), given p's derivative a s^2 + 2 h s + c. A
// zero leading coefficient gives an infinity or a NaN, which the range test rejects.
template <class Polynomial>
GH_HOST_DEVICE float with_turning_points(float ends, const Polynomial& p, float a, float h,
                                         float c) {
  const float discriminant = h * h - a * c;
  if (discriminant <= 0) return ends;  // p is monotonic
  const float q = -(h + std::copysign(fast_sqrt(discriminant), h));
  const auto raised = [&](float top, float s) {
    return s > 0 && s < 1 ? std::fmax(top, p(s)) : top;
  };
  return raised(raised(ends, fast_divide(q, a)), fast_divide(c, q));
}

GH_HOST_DEVICE inline float maximum(const Cubic& p) {
  return with_turning_points(std::fmax(p.c0, p(1)), p, 3 * p.c3, p.c2, p.c1);
}

// (1 + gamma^2 s^2) times the vertex's distance beyond the face.
GH_HOST_DEVICE inline Cubic cubic_of(const Query& query, Vec vertex, Vec4 face) {
  const Vec u = query.rv * vertex;
  const Vec n = query.normal_to_axis * face.xyz;
  const float along = n.x * u.x + query.offset(n, face.w);
  const float b = n.y * u.y + n.z * u.z;
  const float c = n.z * u.y - n.y * u.z;
  const float k = dot(n, query.dt);
  const float square = query.gamma * query.gamma;
  return {along + b, k + 2 * query.gamma * c, square * (along - b), square * k};
}

GH_HOST_DEVICE inline bool makes_contact(const Query& query, Vec vertex, Vec4 face) {
  const bool is_clear = maximum(cubic_of(query, vertex, face)) < query.limit;
  return !is_clear;
}

GH_HOST_DEVICE inline void fill_record(float* out, float value) {
  for (std::uint32_t i = 0; i < record_floats; ++i) out[i] = value;
}

// docs/cert.md has the layout.
GH_HOST_DEVICE inline void write_record(float* out, const Motion& motion, const Query& query,
                                        Vec vertex, Vec4 face) {
  if (!query.is_usable()) {
    fill_record(out, query.limit);
    return;
  }
  const float square = motion.gamma * motion.gamma;
  const float twice = 2 * motion.gamma;
  const auto put = [&](auto... values) { ((*out++ = static_cast<float>(values)), ...); };
  const auto put_vec = [&](Vec v, float w) { put(v.x, v.y, v.z, w); };

  // A row of w [Rx Rv, t0 + s dt], from the coefficients of its three quadratics.
  const auto put_row = [&](Vec c0, Vec c1, Vec c2, float t0, float dt) {
    put(c0.x, c1.x, c2.x, c0.y, c1.y, c2.y, c0.z, c1.z, c2.z, t0, dt, square * t0, square * dt);
  };
  const Mat& rv = motion.rv;
  const Vec t0 = motion.t0;
  const Vec dt = motion.dt;
  put_row(rv.x, {0, 0, 0}, square * rv.x, t0.x, dt.x);
  put_row(rv.y, -twice * rv.z, -square * rv.y, t0.y, dt.y);
  put_row(rv.z, twice * rv.y, -square * rv.z, t0.z, dt.z);

  const Vec u = rv * vertex;
  put(t0.x + u.x, dt.x, square * (t0.x + u.x), square * dt.x);
  put(t0.y + u.y, dt.y - twice * u.z, square * (t0.y - u.y), square * dt.y);
  put(t0.z + u.z, dt.z + twice * u.y, square * (t0.z - u.z), square * dt.z);
  put(1, 0, square, 0);

  put(vertex.x, vertex.y, vertex.z);
  put_vec(face.xyz, face.w);
  const Vec n = query.normal_to_axis * face.xyz;
  put_vec(n, motion.is_stored ? -face.w : -(face.w + motion.dilate + dot(n, t0)));
  const Cubic p = cubic_of(query, vertex, face);
  put(p.c0, p.c1, p.c2, p.c3);
}

}  // namespace cert

// The functors as tables of cubics, and the terms that a pair adds to a sum. A pair costs one
// reciprocal square root, one 16-byte load and no branch: beyond the cutoff it reads a row of
// zeros.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "plugins/spline/common/cell.hpp"

namespace spline {

inline constexpr int max_parameters = 60;
inline constexpr int max_species = 16;
// The functors are uu, ud and dd, and then one for each ion species.
inline constexpr int first_species = 3;

// u = c0 + c1 t + c2 t^2 + c3 t^3, as t goes from 0 to 1 over an interval.
struct alignas(16) Cubic {
  float c0, c1, c2, c3;
};

// Adding this and rounding down leaves a number's floor in the low bits, with no slow conversion.
inline constexpr float floor_shift = 0x1p23f;

struct alignas(16) Knots {
  float per_cutoff;
  float intervals;
  float per_h;
  float origin;  // floor_shift, plus the index of the first cubic

  // Slightly more than the cutoff, so that rounding cannot make a search miss a pair.
  [[nodiscard]] GH_HOST_DEVICE float reach() const { return 1.001f / per_cutoff; }
};

struct Splines {
  const Knots* knots;  // of each functor
  const Cubic* cubics;
};

std::vector<Functor> functors_of(const System& system);
std::vector<double> coefficients_of(const Functor& functor);

struct Tables {
  explicit Tables(const std::vector<Functor>& functors);

  [[nodiscard]] Splines view() const { return {knots.data(), cubics.data()}; }

  std::vector<Knots> knots;
  std::vector<Cubic> cubics;
};

struct Interval {
  int index;
  float t;
};

// Finds the knot interval of r. The index counts from `origin - floor_shift`. At the cutoff and
// beyond, it is the index of the row of zeros.
GH_HOST_DEVICE inline Interval interval_at(const Knots& knots, float origin, float r) {
#ifdef __CUDA_ARCH__
  const float share = __saturatef(r * knots.per_cutoff);
  const float shifted = __fmaf_rd(share, knots.intervals, origin);
  return {__float_as_int(shifted) - __float_as_int(floor_shift),
          fmaf(share, knots.intervals, origin - shifted)};
#else
  const float share = r * knots.per_cutoff;
  const double scaled = double{share < 1 ? share : 1} * knots.intervals;  // exact, as in an FMA
  const int index = static_cast<int>(scaled);
  return {index + static_cast<int>(origin - floor_shift), static_cast<float>(scaled - index)};
#endif
}

// u, h u' and h^2 u'' / 2.
GH_HOST_DEVICE inline Vec taylor_terms(const Knots& knots, const Cubic* cubics, float r) {
  const auto [index, t] = interval_at(knots, knots.origin, r);
  const Cubic u = cubics[index];
  const float inner = u.c2 + t * u.c3;
  const float middle = u.c1 + t * inner;
  const float twice = inner + t * u.c3;
  return {u.c0 + t * middle, middle + t * twice, twice + t * u.c3};
}

// u, u' and u''.
GH_HOST_DEVICE inline Vec evaluate(const Knots& knots, const Cubic* cubics, float r) {
  const Vec u = taylor_terms(knots, cubics, r);
  return {u.x, knots.per_h * u.y, 2 * knots.per_h * knots.per_h * u.z};
}

struct Pair {
  Vec d;
  float r;
  float per_r;

  // A pair that does not count gets an infinite distance. The tiny term keeps 1 / r finite.
  GH_HOST_DEVICE explicit Pair(Vec difference, bool counts = true) : d{difference} {
    const float square = 1e-30f + d.x * d.x + d.y * d.y + d.z * d.z;
#ifdef __CUDA_ARCH__
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(per_r) : "f"(square));
#else
    per_r = 1 / std::sqrt(square);
#endif
    r = counts ? square * per_r : INFINITY;
  }
};

// The sums V, F and K of docs/spline.md. The compiler removes those that a kernel never reads.
struct Field {
  float value = 0;
  Vec gradient{};
  float laplacian = 0;

  GH_HOST_DEVICE void add(const Knots& knots, const Cubic* cubics, const Pair& pair) {
    const auto [u, du, ddu] = evaluate(knots, cubics, pair.r);
    const float du_over_r = du * pair.per_r;
    value += u;
    gradient = gradient + du_over_r * pair.d;
    laplacian = laplacian + ddu + 2 * du_over_r;
  }
};

// What a move changes: V(to) - V(from), and F(to).
struct Change {
  float value = 0;
  Vec gradient{};

  GH_HOST_DEVICE void add(const Knots& knots, const Cubic* cubics, const Pair& from,
                          const Pair& to) {
    const Vec after = evaluate(knots, cubics, to.r);
    value += after.x - evaluate(knots, cubics, from.r).x;
    gradient = gradient + after.y * to.per_r * to.d;
  }
};

// Calls add(q, B_q, its term of dT/dc_q) for the four basis functions that a pair touches.
template <class Add>
GH_HOST_DEVICE void add_derivatives(const Knots& knots, const Pair& pair, Vec gradient,
                                    const Add& add) {
  const auto [index, t] = interval_at(knots, floor_shift, pair.r);
  if (static_cast<float>(index) >= knots.intervals) return;
  const float slope = 0.5f * knots.per_h * (1 + dot(pair.d, gradient)) * pair.per_r;
  const float bend = 0.5f * knots.per_h * knots.per_h;
  const auto outer = [&](int q, float s, float sign) {
    add(q, s * s * s * (1.0f / 6), s * (bend + sign * slope * s));
  };
  const auto inner = [&](int q, float s, float sign) {
    add(q, 2.0f / 3 + s * s * (0.5f * s - 1), bend * (3 * s - 2) + sign * slope * s * (3 * s - 4));
  };
  outer(index, 1 - t, -1);
  inner(index + 1, t, 1);
  inner(index + 2, 1 - t, -1);
  outer(index + 3, t, 1);
}

GH_HOST_DEVICE inline bool metropolis_accepts(float change, float uniform) {
  return uniform < expf(-2 * change);
}

}  // namespace spline

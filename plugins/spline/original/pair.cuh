// How the original evaluates one pair: it finds the minimum image among 27 candidates, and
// evaluates the spline with a basis matrix of 48 numbers.
#pragma once

#include "plugins/spline/common/cubics.hpp"

namespace spline::original {

inline constexpr int max_threads = 128;

// [derivative][basis function][power of t, from the third down]
// clang-format off
__constant__ float basis_matrix[48] = {
    -1.f / 6, .5f, -.5f, 1.f / 6,  .5f, -1, 0, 2.f / 3,  -.5f, .5f, .5f, 1.f / 6,  1.f / 6, 0, 0, 0,
    0, -.5f, 1, -.5f,              0, 1.5f, -2, 0,       0, -1.5f, 1, .5f,         0, .5f, 0, 0,
    0, 0, -1, 1,                   0, 0, 3, -2,          0, 0, -3, 1,              0, 0, 1, 0};
// clang-format on

struct Spline {
  const float* coefficients;
  int parameters;
  float cutoff;
  float per_h;
};

// A block's copy of the matrix and the coefficients, in shared memory.
struct SharedSpline {
  float matrix[48];
  float c[max_parameters + 4];

  __device__ void fill(const Spline& spline) {
    for (int k = threadIdx.x; k < 48; k += blockDim.x) matrix[k] = basis_matrix[k];
    for (int k = threadIdx.x; k < spline.parameters + 4; k += blockDim.x) {
      c[k] = spline.coefficients[k];
    }
    __syncthreads();
  }

  __device__ float basis(int m, int a, float t) const {
    const float* const row = matrix + 16 * m + 4 * a;
    return ((row[0] * t + row[1]) * t + row[2]) * t + row[3];
  }

  // Just below the cutoff, r / h may round up to the next interval.
  __device__ static Interval interval(const Spline& spline, float r) {
    const int k = max(0, min(static_cast<int>(r * spline.per_h), spline.parameters));
    return {k, r * spline.per_h - static_cast<float>(k)};
  }

  // u, u' and u''.
  __device__ Vec evaluate(const Spline& spline, float r) const {
    if (!(r < spline.cutoff)) return {};
    const Interval in = interval(spline, r);
    Vec u{};
    for (int a = 0; a < 4; ++a) {
      u = u + c[in.index + a] * Vec{basis(0, a, in.t), basis(1, a, in.t), basis(2, a, in.t)};
    }
    return {u.x, spline.per_h * u.y, spline.per_h * spline.per_h * u.z};
  }

  __device__ void add(const Spline& spline, Vec d, Field& field) const {
    const float r = norm(d);
    if (!(r < spline.cutoff)) return;
    const Vec u = evaluate(spline, r);
    const float du_over_r = u.y / r;
    field.value += u.x;
    field.gradient = field.gradient + du_over_r * d;
    field.laplacian += u.z + 2 * du_over_r;
  }
};

enum class Images : unsigned char { none, rounded, searched };

// The cell in a reduced basis, for which 27 candidate images are enough.
struct Cell {
  Images images = Images::none;
  Rows<float> edges{};
  Rows<float> duals{};
  Basis edges64{};
  Basis duals64{};
  float near_squared = INFINITY;

  // A float32 difference of positions that have drifted out of the cell would lose digits.
  __device__ Vec wrapped_into_cell(Vec x) const {
    if (dot(x, x) <= near_squared) return x;
    const Vec64 f = project(duals64, x.as<double>());
    return (x.as<double>() - combine(edges64, Vec64{rint(f.x), rint(f.y), rint(f.z)})).as<float>();
  }

  __device__ Vec nearest(Vec d) const {
    if (images == Images::none) return d;
    const Vec f = project(duals, d);
    const Vec rounded = d - combine(edges, Vec{rintf(f.x), rintf(f.y), rintf(f.z)});
    if (images == Images::rounded) return rounded;
    Vec best = rounded;
    float least = dot(best, best);
#pragma unroll
    for (int s = 0; s < 27; ++s) {
      const auto step = [&](Vec v, int axis, int digit) {
        return digit == 0 ? v : digit == 1 ? v + edges[axis] : v - edges[axis];
      };
      const Vec image = step(step(step(rounded, 0, s / 9), 1, s / 3 % 3), 2, s % 3);
      if (dot(image, image) < least) {
        least = dot(image, image);
        best = image;
      }
    }
    return best;
  }
};

// A range of electrons or of ions. Electrons are reached through a table with one pointer per
// walker.
struct Particles {
  const float* const* walkers;
  const float* ions;
  int first;
  int last;

  __device__ const float* of(int walker) const { return walkers ? walkers[walker] : ions; }
};

// What one launch covers: a functor, the particles that threads own, and their partners.
struct Pass {
  Cell cell;
  Spline spline;
  Particles owners;
  Particles partners;

  __device__ bool is_self(int owner, int partner) const {
    return owner == partner && owners.walkers == partners.walkers;
  }
};

}  // namespace spline::original

// Two-body gradients and Laplacians with one electron in each lane. It evaluates both orders of a
// pair, so no electron adds to another's result, but it evaluates few pairs that are out of range.
#pragma once

#include "plugins/spline/tuned/masked_search.cuh"

namespace spline::tuned {

inline constexpr int masked_warps = 4;

// The derivative in t of each cubic of uu, ud and dd, which is h u'. A row has three words, so
// lanes that read different rows of the usual tables have no bank conflict.
struct Slopes {
  // The whole block must call it.
  __device__ void stage(const PackedTables& tables) {
#pragma unroll 1
    for (int k = threadIdx.x; k < tables.cubics; k += 32 * masked_warps) {
      const Cubic u = tables.rows[k];
      rows[k] = {u.c1, 2 * u.c2, 3 * u.c3};
    }
    __syncthreads();
  }

  // The mask changes nothing, but without it the compiler subtracts interval_at's large constant
  // again for each coefficient.
  __device__ Vec operator[](int index) const { return rows[index & 0xff]; }

  static constexpr int max_rows = first_species * (max_parameters + 2);
  static_assert(max_rows <= 0x100);
  Vec rows[max_rows];
};

// Five blocks per SM: six would limit a thread to 80 registers and cause spills.
__global__ void __launch_bounds__(32 * masked_warps, 5)
    masked_grad_lapl_kernel(const __grid_constant__ Partitioned walkers, PackedTables tables,
                            unsigned tiles, float4* output) {
  __shared__ Slopes slopes;
  __shared__ Candidates lists[masked_warps];
  slopes.stage(tables);
  const unsigned tile = blockIdx.x * masked_warps + warp();
  if (tile >= tiles) return;
  MaskedSearch search{walkers, tile, lists[warp()]};
  Vec gradient{};
  float laplacian = 0;
#pragma unroll 1
  for (int spin = 0; spin < 2; ++spin) {
    const Knots* const by_own_spin = tables.knots() + spin;
    const Knots knots = by_own_spin[search.spin];
    const float reach = fmaxf(by_own_spin[0].reach(), by_own_spin[1].reach());
    Vec h_gradient{};
    float h_half_laplacian = 0;
    search.for_each_pair(spin, reach, [&](const Pair& pair) {
      const auto [index, t] = interval_at(knots, knots.origin, pair.r);
      const auto [c0, c1, c2] = slopes[index];
      const float inner = c1 + t * c2;
      const float slope_over_r = (c0 + t * inner) * pair.per_r;
      h_gradient = h_gradient + slope_over_r * pair.d;
      h_half_laplacian += fmaf(0.5f * knots.per_h, inner + t * c2, slope_over_r);
    });
    gradient = gradient - knots.per_h * h_gradient;
    laplacian -= 2 * knots.per_h * h_half_laplacian;
  }
  if (!search.exists) return;
  gradient = walkers.brick.from_brick_axes(gradient);
  output[search.walker * walkers.partition.electrons + search.electron] =
      float4{gradient.x, gradient.y, gradient.z, laplacian};
}

}  // namespace spline::tuned

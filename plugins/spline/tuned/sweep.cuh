// The sweep of a small walker: one launch, with one block per walker. Every pair gets a range test,
// which is cheaper than a search while the cell is only a few cutoffs wide.
#pragma once

#include "plugins/spline/common/ion_lists.hpp"
#include "plugins/spline/tuned/decide.cuh"

namespace spline::tuned {

inline constexpr int max_sweep_warps = 16;

// Returns a bit for each of the 32 partners that may be in range of either end of the move. It
// tests the distance from the move's midpoint. If the cell is too small for that, all bits are set.
__device__ inline unsigned candidates(const Brick& brick, const Knots& knots,
                                      const TrialMove& trial, const Site* tile) {
  const float reach = knots.reach() + trial.radius;
  if (!(reach < brick.inradius())) return all_lanes;
  unsigned near = 0;
#pragma unroll
  for (int k = 0; k < 32; ++k) {
    const Vec d = brick.wrapped(trial.middle - tile[k].at);
    if (dot(d, d) < reach * reach) near |= 1U << k;
  }
  return near;
}

// Adds the terms of this warp's share of the electrons. It leaves out the undecided ones, from
// `first` to the lane's own.
__device__ inline void add_settled(const Brick& brick, const Tiling& tiling, const Splines& splines,
                                   const Site* placed, int first, TrialMove& trial) {
  __shared__ Site tiles[max_sweep_warps][tile_size];
  const int own_warp = warp();
  Site* const tile = tiles[own_warp];
  const int own = first + lane();
  const int up = tiling.first_electron[1];
  for (int t = own_warp; t < tiling.tiles(); t += blockDim.x / 32) {
    const int spin = tiling.spin_of_tile(t);
    const int begin = t * tile_size - spin * (tiling.first_tile[1] * tile_size - up);
    const int end = spin == 0 ? up : tiling.electrons();
    __syncwarp();
    tile[lane()] = placed[min(begin + lane(), end - 1)];
    __syncwarp();
    const Knots knots = splines.knots[tiling.spin_of(own) + spin];
    const unsigned undecided = bits_below(own + 1 - begin) & ~bits_below(first - begin);
    unsigned near = candidates(brick, knots, trial, tile) & bits_below(end - begin) & ~undecided;
    while (near != 0) {
      const int k = 31 - __clz(near);
      near ^= 1U << k;
      trial.add(brick, knots, splines.cubics, tile[k].at);
    }
  }
}

__global__ void __launch_bounds__(32 * max_sweep_warps, 2)
    sweep_kernel(Brick brick, Tiling tiling, float reach, IonLists ions, PackedTables tables,
                 Sweeps sweeps) {
  __shared__ float4 shares[max_sweep_warps][32];
  __shared__ unsigned dependencies[32];
  const int n = tiling.electrons();
  const int own_warp = warp();
  const int warps = blockDim.x / 32;
  const std::size_t base = std::size_t{blockIdx.x} * n;
  Site* const placed = sweeps.placed + base;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    placed[i] = {brick.place(load(sweeps.electrons, base + i)), i};
  }
  const Splines splines = tables.staged();

  for (int first = 0; first < n; first += 32) {
    const int own = min(first + lane(), n - 1);
    TrialMove trial{brick, placed[own].at, brick.place(load(sweeps.proposals, base + own))};
    find_dependencies(brick, reach, trial, dependencies);
    Change& change = trial.change;
    if (own_warp == warps - 1) {
      const Field after = ions.field(splines, trial.to);
      change = {after.value, after.gradient};
    }
    if (own_warp == max(warps - 2, 0)) change.value -= ions.field(splines, trial.from).value;
    add_settled(brick, tiling, splines, placed, first, trial);
    shares[own_warp][lane()] =
        float4{change.value, change.gradient.x, change.gradient.y, change.gradient.z};
    __syncthreads();

    if (is_deciding_warp(first)) {
      const float uniform = sweeps.uniforms[base + own];
      change = {};
      for (int w = 0; w < warps; ++w) {
        const float4 share = shares[w][lane()];
        change = {change.value + share.x, change.gradient + Vec{share.y, share.z, share.w}};
      }
      const bool accepts =
          decide(brick, tiling, splines, first, dependencies[lane()], uniform, trial);
      if (first + lane() < n) {
        if (accepts) placed[own] = {trial.to, own};
        sweeps.write(brick, base + own, change, accepts);
      }
    }
    __syncthreads();
  }
}

}  // namespace spline::tuned

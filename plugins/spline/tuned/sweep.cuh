// A whole sweep in one launch, a block to a walker, 32 moves at a time with a lane to a move. Most
// of a move's terms do not depend on the other 31, and the warps share those out. One warp then
// decides the moves in order, adding each settled electron to the lanes after it.
#pragma once

#include "plugins/spline/math/ion_lists.hpp"
#include "plugins/spline/math/tiling.hpp"
#include "plugins/spline/tuned/tools.cuh"

namespace spline::tuned {

inline constexpr int most_sweep_warps = 16;

struct Sweeps {
  const float* electrons;
  const float* proposals;
  const float* uniforms;
  float4* ratio_grad;
  int* accepted;
  float* moved;
  Site* placed;  // scratch: where each electron is now
};

// Bits from 0 up to `count`, which may be negative or above 32.
__device__ inline unsigned bits_below(int count) {
  return count >= 32 ? all_lanes : (1U << max(count, 0)) - 1;
}

struct Trial {
  __device__ Trial(const Brick& brick, Vec old_position, Vec proposal)
      : from{old_position}, to{brick.place(proposal)} {
    const Vec half_step = 0.5f * brick.wrapped(to - from);
    middle = from + half_step;
    radius = 1.001f * norm(half_step);
  }

  __device__ void add(const Brick& brick, const Knots& knots, const Cubic* cubics, Vec partner) {
    change.add(knots, cubics, Pair{brick.nearest(from - partner)},
               Pair{brick.nearest(to - partner)});
  }

  // A bit for each of 32 partners that may be in range of either end of the move. One distance
  // from its middle tells, unless the cell is too small for that.
  __device__ unsigned candidates(const Brick& brick, const Knots& knots, const Site* tile) const {
    const float reach = knots.reach() + radius;
    if (!(reach < brick.inradius())) return all_lanes;
    unsigned near = 0;
#pragma unroll
    for (int k = 0; k < 32; ++k) {
      const Vec d = brick.wrapped(middle - tile[k].at);
      if (dot(d, d) < reach * reach) near |= 1U << k;
    }
    return near;
  }

  Vec from, to, middle;
  float radius;
  Change change;
};

// This warp's share of the electrons, but for the undecided ones from `first` to the lane's own.
__device__ inline void add_settled(const Brick& brick, const Tiling& tiling, const Splines& splines,
                                   const Site* placed, int first, Trial& trial) {
  __shared__ Site tiles[most_sweep_warps][tile_size];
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
    unsigned near = trial.candidates(brick, knots, tile) & bits_below(end - begin) & ~undecided;
    while (near != 0) {
      const int k = 31 - __clz(near);
      near ^= 1U << k;
      trial.add(brick, knots, splines.cubics, tile[k].at);
    }
  }
}

__global__ void __launch_bounds__(32 * most_sweep_warps, 2)
    sweep_kernel(Brick brick, Tiling tiling, IonLists ions, PackedTables tables, Sweeps sweeps) {
  __shared__ float4 shares[most_sweep_warps][32];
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
    Trial trial{brick, placed[own].at, load(sweeps.proposals, base + own)};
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

    // The warps take turns at this, since each of the multiprocessor's schedulers has its own.
    if (own_warp == (static_cast<int>(blockIdx.x) + first / 32) % warps) {
      const float uniform = sweeps.uniforms[base + own];
      change = {};
      for (int w = 0; w < warps; ++w) {
        const float4 share = shares[w][lane()];
        change = {change.value + share.x, change.gradient + Vec{share.y, share.z, share.w}};
      }
      for (int k = 0; k + 1 < min(32, n - first); ++k) {
        const Vec settled =
            from_lane(metropolis_accepts(change.value, uniform) ? trial.to : trial.from, k);
        const Knots knots = splines.knots[tiling.spin_of(own) + tiling.spin_of(first + k)];
        if (lane() > k) trial.add(brick, knots, splines.cubics, settled);
      }
      if (first + lane() < n) {
        const bool accepts = metropolis_accepts(change.value, uniform);
        const Vec gradient = brick.turned_out(change.gradient);
        if (accepts) placed[own] = {trial.to, own};
        sweeps.ratio_grad[base + own] = float4{change.value, gradient.x, gradient.y, gradient.z};
        sweeps.accepted[base + own] = accepts ? 1 : 0;
        store(sweeps.moved + 3 * (base + own),
              load(accepts ? sweeps.proposals : sweeps.electrons, base + own));
      }
    }
    __syncthreads();
  }
}

}  // namespace spline::tuned

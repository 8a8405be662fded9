// What both sweep kernels share. They take 32 moves at a time, with one lane per move. Most of a
// move's terms do not depend on the other 31 moves, and the warps divide those terms among them.
// One warp then decides the moves. Each move waits only for its dependencies, which are the earlier
// moves that come within its range.
#pragma once

#include "plugins/spline/common/brick.hpp"
#include "plugins/spline/tuned/tiling.hpp"
#include "plugins/spline/tuned/tools.cuh"

namespace spline::tuned {

struct Sweeps {
  const float* electrons;
  const float* proposals;
  const float* uniforms;
  float4* ratio_grad;
  int* accepted;
  float* moved;
  Site* placed;  // scratch: where each electron is now

  __device__ void write(const Brick& brick, std::size_t move, const Change& change,
                        bool accepts) const {
    const Vec gradient = brick.from_brick_axes(change.gradient);
    ratio_grad[move] = float4{change.value, gradient.x, gradient.y, gradient.z};
    accepted[move] = accepts ? 1 : 0;
    store(moved + 3 * move, load(accepts ? proposals : electrons, move));
  }
};

// A mask of the lowest `count` bits. `count` may be negative or above 32.
__device__ inline unsigned bits_below(int count) {
  return count >= 32 ? all_lanes : (1U << max(count, 0)) - 1;
}

// A move between two positions in the brick, and a sphere that contains both.
struct TrialMove {
  __device__ TrialMove(const Brick& brick, Vec old_position, Vec proposal)
      : from{old_position}, to{proposal} {
    const Vec half_step = 0.5f * brick.wrapped(to - from);
    middle = from + half_step;
    radius = 1.001f * norm(half_step);
  }

  __device__ void add(const Brick& brick, const Knots& knots, const Cubic* cubics, Vec partner) {
    change.add(knots, cubics, Pair{brick.nearest(from - partner)},
               Pair{brick.nearest(to - partner)});
  }

  Vec from, to, middle;
  float radius;
  Change change;
};

// Writes the bit mask of dependencies for this warp's share of the 32 moves. It compares the
// midpoints of two moves. If the cell is too small for that test, they count as dependent.
__device__ inline void find_dependencies(const Brick& brick, float pair_reach,
                                         const TrialMove& trial, unsigned* dependencies) {
  for (int move = warp(); move < 32; move += blockDim.x / 32) {
    const float reach = pair_reach + trial.radius + __shfl_sync(all_lanes, trial.radius, move);
    const Vec d = brick.wrapped(trial.middle - from_lane(trial.middle, move));
    const bool is_apart = reach < brick.inradius() && dot(d, d) >= reach * reach;
    const unsigned near = __ballot_sync(all_lanes, !is_apart);
    if (lane() == 0) dependencies[move] = near & bits_below(move);
  }
}

// The warps take turns at deciding, which spreads that work over the SM's warp schedulers.
__device__ inline bool is_deciding_warp(int first) {
  return warp() == static_cast<int>((blockIdx.x + first / 32) % (blockDim.x / 32));
}

// Adds the terms of the lane's dependencies in order, each as soon as it is decided, and returns
// whether the move is accepted. Lane k is decided after at most k rounds.
__device__ inline bool decide(const Brick& brick, const Tiling& tiling, const Splines& splines,
                              int first, unsigned dependencies, float uniform, TrialMove& trial) {
  const int spin = tiling.spin_of(first + lane());
  for (;;) {
    const bool accepts = metropolis_accepts(trial.change.value, uniform);
    const unsigned waiting = __ballot_sync(all_lanes, dependencies != 0);
    if (waiting == 0) return accepts;
    const int k = max(__ffs(dependencies) - 1, 0);
    const Vec partner = from_lane(accepts ? trial.to : trial.from, k);
    if ((dependencies & ~waiting & 1U << k) != 0) {
      dependencies ^= 1U << k;
      trial.add(brick, splines.knots[spin + tiling.spin_of(first + k)], splines.cubics, partner);
    }
  }
}

}  // namespace spline::tuned

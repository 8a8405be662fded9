// The work before a binned sweep that does not depend on any decision: the one-body terms of every
// move, and a sort of the electrons by the midpoints of their moves.
#pragma once

#include "plugins/spline/tuned/decide.cuh"
#include "plugins/spline/tuned/move_bins.hpp"
#include "plugins/spline/tuned/one_body.cuh"
#include "plugins/spline/tuned/sort.cuh"

namespace spline::tuned {

// `from` and `to` are the images nearest to the move's midpoint, which lies in the brick.
struct alignas(16) MovePlan {
  Vec from;
  int bin;
  Vec to;
  int slot;
  Change among_ions;

  __device__ Box box() const { return BoundingBox{lower(from, to), upper(from, to)}.box(); }
};

struct Binned {
  MoveBins bins;
  MovePlan* all_plans;
  int* all_starts;  // each bin's first slot, and the end of the last
  Vec* slack;       // for each walker, the longest half step on each axis

  __device__ int* starts() const {
    return all_starts + std::size_t{blockIdx.x} * (bins.grid.count() + 1);
  }
};

__global__ void __launch_bounds__(electron_threads)
    plan_kernel(OneBodyArgs args, PackedTables tables, const float* proposals, Binned binned) {
  const Brick& brick = args.brick;
  const Vec x = load(args.electrons, args.row());
  const Vec y = load(proposals, args.row());
  const Splines splines = tables.staged();
  if (!args.exists()) return;
  const TrialMove trial{brick, brick.place(x), brick.place(y)};
  const Vec middle = brick.wrapped(trial.middle);
  const Field after = args.ions.field(splines, trial.to);
  const float before = args.ions.field(splines, trial.from).value;
  binned.all_plans[args.row()] = {brick.place(x, middle),
                                  binned.bins.number(binned.bins.grid.bin_of(middle)),
                                  brick.place(y, middle),
                                  0,
                                  {after.value - before, after.gradient}};
}

// A counting sort, with one block per walker. It is stable, so every launch adds the same terms in
// the same order and makes the same decisions.
__global__ void __launch_bounds__(sort_threads)
    bin_kernel(Binned binned, int n, int* all_members, Site* all_sites) {
  __shared__ int ends[max_move_bins];
  __shared__ int slack[3];  // floats as bits: non-negative floats compare like integers
  const int bins = binned.bins.grid.count();
  const std::size_t base = std::size_t{blockIdx.x} * n;
  MovePlan* const plans = binned.all_plans + base;
  int* const members = all_members + base;

  for (int k = threadIdx.x; k < bins; k += sort_threads) ends[k] = 0;
  if (threadIdx.x < 3) slack[threadIdx.x] = 0;
  __syncthreads();
  Vec longest{};
  for (int i = threadIdx.x; i < n; i += sort_threads) {
    const MovePlan plan = plans[i];
    longest = upper(longest, plan.box().half);
    atomicAdd(&ends[plan.bin], 1);
  }
  atomicMax(&slack[0], __float_as_int(longest.x));
  atomicMax(&slack[1], __float_as_int(longest.y));
  atomicMax(&slack[2], __float_as_int(longest.z));
  __syncthreads();
  scan_counts(ends, bins);
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += sort_threads) {
    members[atomicAdd(&ends[plans[i].bin], 1)] = i;
  }
  __syncthreads();

  const auto start = [&](int bin) { return bin == 0 ? 0 : ends[bin - 1]; };
  for (int i = threadIdx.x; i < n; i += sort_threads) {
    const MovePlan plan = plans[i];
    int slot = start(plan.bin);
    for (int k = slot; k < ends[plan.bin]; ++k) slot += members[k] < i ? 1 : 0;
    plans[i].slot = slot;
    all_sites[base + slot] = {plan.from, i};
  }
  for (int k = threadIdx.x; k <= bins; k += sort_threads) binned.starts()[k] = start(k);
  if (threadIdx.x > 0) return;
  binned.slack[blockIdx.x] = {__int_as_float(slack[0]), __int_as_float(slack[1]),
                              __int_as_float(slack[2])};
}

}  // namespace spline::tuned

// The sweep of a large walker. A block serves a walker, and a warp searches the bins about a move,
// so the time for a move does not grow with the electrons.
#pragma once

#include "plugins/spline/tuned/plans.cuh"

namespace spline::tuned {

inline constexpr int most_binned_warps = 32;
inline constexpr int chunk_size = 8;  // consecutive slots that as many lanes read together

// Each lane brings the slots from `begin` to `end`. They are cut into chunks, which are dealt out
// through the warp's list of 32, so that runs of any length keep the lanes busy. Every lane calls
// visit(partner, whether it is one) together.
template <class Visit>
__device__ void for_each_in_runs(const Site* sites, int begin, int end, Vec shift, Site* list,
                                 const Visit& visit) {
  constexpr int groups = 32 / chunk_size;
  const int own = (end - begin + chunk_size - 1) / chunk_size;
  const int stop = running_sum(own);
  const int total = __shfl_sync(all_lanes, stop, 31);
  int next = stop - own;
  for (int window = 0; window < total; window += 32) {
    __syncwarp();
    if (window + lane() >= total) list[lane()] = {{far_away, 0, 0}, 0};
#pragma unroll 1
    for (; next < min(stop, window + 32); ++next, begin += chunk_size) {
      list[next - window] = {shift, begin * chunk_size + min(end - begin, chunk_size) - 1};
    }
    __syncwarp();
#pragma unroll 1
    for (int k = 0; k < min(total - window, 32); k += 2 * groups) {
#pragma unroll
      for (int round = 0; round < 2; ++round) {
        const Site chunk = list[k + round * groups + lane() / chunk_size];
        const unsigned first = static_cast<unsigned>(chunk.tag) / chunk_size;
        const int last = static_cast<unsigned>(chunk.tag) % chunk_size;
        const Site site = sites[first + min(lane() % chunk_size, last)];
        visit(Site{site.at + chunk.at, site.tag}, lane() % chunk_size <= last);
      }
    }
  }
}

// Dynamic shared memory holds a list for each warp after the tables.
__global__ void __launch_bounds__(32 * most_binned_warps, 1)
    binned_sweep_kernel(Brick brick, Tiling tiling, Binned binned, PackedTables tables,
                        Sweeps sweeps) {
  __shared__ float4 changes[32];
  __shared__ unsigned rivals[32];
  const MoveBins& bins = binned.bins;
  const int n = tiling.electrons();
  const std::size_t base = std::size_t{blockIdx.x} * n;
  const Plan* const plans = binned.all_plans + base;
  const int* const starts = binned.starts();
  Site* const sites = sweeps.placed + base;
  const Splines splines = tables.staged();
  Site* const list = tables.after<Site>() + 32 * warp();

  for (int first = 0; first < n; first += 32) {
    const int own = min(first + lane(), n - 1);
    find_rivals(brick, bins.reach, Trial{brick, plans[own].from, plans[own].to}, rivals);
    for (int move = warp(); move < 32; move += blockDim.x / 32) {
      const int i = min(first + move, n - 1);
      const Plan plan = plans[i];
      const Knots with_up = splines.knots[tiling.spin_of(i)];
      const Knots with_down = splines.knots[tiling.spin_of(i) + 1];
      Change change = lane() == 0 ? plan.among_ions : Change{};
      const auto add = [&](const Site& partner, bool exists) {
        const bool is_settled = static_cast<unsigned>(partner.tag - first) > unsigned(move);
        const Knots knots = tiling.spin_of(partner.tag) == 0 ? Knots{with_up} : Knots{with_down};
        change.add(knots, splines.cubics, Pair{plan.from - partner.at, exists && is_settled},
                   Pair{plan.to - partner.at, exists && is_settled});
      };
      const NearRows rows{bins, plan.box().widened(binned.slack[blockIdx.x])};
      for (int index = 0; index < rows.count(); index += 32) {
        NearRows::Row row = rows.row(bins, brick, index + lane());
        while (__any_sync(all_lanes, !row.is_empty())) {
          const Run run = NearRows::take(bins, brick, row);
          for_each_in_runs(sites, starts[run.first_bin], starts[run.end_bin], run.shift, list, add);
        }
      }
      const auto [x, y, z] = change.gradient;
      const float sum = warp_sums<4>({change.value, x, y, z});
      if (lane() % 8 == 0) reinterpret_cast<float*>(changes + move)[lane() / 8] = sum;
    }
    const bool decides = has_turn(first);
    const float uniform = decides ? sweeps.uniforms[base + own] : 0;
    __syncthreads();

    Change change;
    bool accepts = false;
    if (decides) {
      const Plan plan = plans[own];
      const float4 sum = changes[lane()];
      Trial trial{brick, plan.from, plan.to};
      trial.change = {sum.x, {sum.y, sum.z, sum.w}};
      accepts = decide(brick, tiling, splines, first, rivals[lane()], uniform, trial);
      change = trial.change;
      if (accepts && first + lane() < n) sites[plan.slot] = {plan.to, own};
    }
    __syncthreads();
    // The other warps need not wait for the loads that this takes.
    if (decides && first + lane() < n) sweeps.write(brick, base + own, change, accepts);
  }
}

}  // namespace spline::tuned

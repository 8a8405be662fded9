// The sweep of a large walker, with one block per walker. A warp searches the bins around a move,
// so the time per move does not grow with the number of electrons.
#pragma once

#include "plugins/spline/tuned/plans.cuh"
#include "plugins/spline/tuned/search.cuh"

namespace spline::tuned {

inline constexpr int max_binned_warps = 32;
inline constexpr int chunk_size = 8;  // consecutive slots that a group of lanes reads together

// Each lane supplies a range of slots, from `begin` to `end`. The ranges are cut into chunks, which
// are distributed through the warp's list of 32, so that ranges of any length keep all lanes busy.
// All lanes call visit(partner) together. Short chunks are padded with partners that are far away.
template <class Visit>
__device__ void for_each_in_runs(const Site* sites, int begin, int end, Vec shift, Site* list,
                                 const Visit& visit) {
  constexpr int groups = 32 / chunk_size;
  const auto partner = [&](const Site chunk) {
    const unsigned place = threadIdx.x % chunk_size;
    const unsigned last = static_cast<unsigned>(chunk.tag) % chunk_size;
    const Site site = sites[static_cast<unsigned>(chunk.tag) / chunk_size + min(place, last)];
    const Vec at = site.at + chunk.at;
    return Site{{place <= last ? at.x : far_away, at.y, at.z}, site.tag};
  };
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
      const Site* const chunks = list + k + lane() / chunk_size;
      const Site partners[2] = {partner(chunks[0]), partner(chunks[groups])};
      visit(partners[0]);
      visit(partners[1]);
    }
  }
}

// The shared memory that a warp needs, in Sites: its list of chunks, and its queue if it sifts.
GH_HOST_DEVICE constexpr int shared_sites_per_warp(bool sifts) { return sifts ? 32 + 64 : 32; }

// This lane's share of the electrons' terms in a move. It leaves out the `undecided` electrons from
// `first` on. If `sifts`, partners are range-tested and queued first, so that the spline is not
// evaluated for those in the corners of bins.
template <bool sifts>
__device__ Change sum_settled_partners(const Brick& brick, const Tiling& tiling,
                                       const Binned& binned, const Splines& splines,
                                       const Site* sites, const MovePlan& plan, int first,
                                       unsigned undecided, Site* list) {
  const MoveBins& bins = binned.bins;
  const Knots* const knots = splines.knots + tiling.spin_of(first + undecided - 1);
  Change change;
  const auto add = [&](const Site& partner, bool counts) {
    change.add(Knots{knots[tiling.spin_of(partner.tag)]}, splines.cubics,
               Pair{plan.from - partner.at, counts}, Pair{plan.to - partner.at, counts});
  };
  const Box box = plan.box();
  const float reach = bins.reach + 1.001f * norm(box.half);
  Site* const queue = list + 32;
  int queued = 0;
  const auto visit = [&](const Site& partner) {
    const bool is_settled = static_cast<unsigned>(partner.tag - first) >= undecided;
    if (!sifts) return add(partner, is_settled);
    const Vec d = box.centre - partner.at;
    const bool is_near = dot(d, d) < reach * reach;
    append(queue, queued, is_near && is_settled, partner);
    if (queued < 32) return;
    __syncwarp();
    queued -= 32;
    add(Site{queue[queued + lane()]}, true);
    __syncwarp();
  };

  const int* const starts = binned.starts();
  const NearRows rows{bins, box.widened(binned.slack[blockIdx.x])};
  for (int index = 0; index < rows.count(); index += 32) {
    NearRows::Row row = rows.row(bins, brick, index + lane());
    while (__any_sync(all_lanes, !row.is_empty())) {
      const Run run = NearRows::take(bins, brick, row);
      for_each_in_runs(sites, starts[run.first_bin], starts[run.end_bin], run.shift, list, visit);
    }
  }
  __syncwarp();
  if (lane() < queued) add(Site{queue[lane()]}, true);
  return change;
}

// Dynamic shared memory holds the tables, and then each warp's list and queue.
template <bool sifts>
__global__ void __launch_bounds__(32 * max_binned_warps, 1)
    binned_sweep_kernel(Brick brick, Tiling tiling, Binned binned, PackedTables tables,
                        Sweeps sweeps) {
  __shared__ float4 changes[32];
  __shared__ unsigned dependencies[32];
  const int n = tiling.electrons();
  const std::size_t base = std::size_t{blockIdx.x} * n;
  const MovePlan* const plans = binned.all_plans + base;
  Site* const sites = sweeps.placed + base;
  const Splines splines = tables.staged();
  Site* const list = tables.after<Site>() + shared_sites_per_warp(sifts) * warp();

  for (int first = 0; first < n; first += 32) {
    const int own = min(first + lane(), n - 1);
    find_dependencies(brick, binned.bins.reach, TrialMove{brick, plans[own].from, plans[own].to},
                      dependencies);
    for (int move = warp(); move < 32; move += blockDim.x / 32) {
      const Change change = sum_settled_partners<sifts>(brick, tiling, binned, splines, sites,
                                                        MovePlan{plans[min(first + move, n - 1)]},
                                                        first, move + 1, list);
      const auto [x, y, z] = change.gradient;
      const float sum = warp_sums<4>({change.value, x, y, z});
      if (lane() % 8 == 0) reinterpret_cast<float*>(changes + move)[lane() / 8] = sum;
    }
    const bool decides = is_deciding_warp(first);
    const MovePlan plan = decides ? plans[own] : MovePlan{};
    const float uniform = decides ? sweeps.uniforms[base + own] : 0;
    __syncthreads();

    Change change;
    bool accepts = false;
    if (decides) {
      const float4 sum = changes[lane()];
      TrialMove trial{brick, plan.from, plan.to};
      trial.change = {plan.among_ions.value + sum.x,
                      plan.among_ions.gradient + Vec{sum.y, sum.z, sum.w}};
      accepts = decide(brick, tiling, splines, first, dependencies[lane()], uniform, trial);
      change = trial.change;
      if (accepts && first + lane() < n) sites[plan.slot] = {plan.to, own};
    }
    __syncthreads();
    // This comes after the barrier, so that the other warps do not wait for its loads.
    if (decides && first + lane() < n) sweeps.write(brick, base + own, change, accepts);
  }
}

}  // namespace spline::tuned

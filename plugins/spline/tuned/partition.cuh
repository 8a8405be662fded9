// Divides each walker into the tiles of a Partition, by three counting sorts with one block per
// walker. A thread keeps its electrons in registers, and only their slots change.
#pragma once

#include "plugins/spline/tuned/partition.hpp"
#include "plugins/spline/tuned/sort.cuh"

namespace spline::tuned {

struct Partitioned {
  Brick brick;
  Partition partition;
  Site* all_sites;   // in the electrons' own order
  int* all_members;  // the electron in each slot
};

__global__ void __launch_bounds__(sort_threads)
    partition_kernel(Partitioned walkers, const float* electrons) {
  constexpr int per_thread = max_partitioned_electrons / sort_threads;
  __shared__ int counts[3][partition_bins];
  const Partition& partition = walkers.partition;
  const std::size_t base = std::size_t{blockIdx.x} * partition.electrons;
  const auto for_each = [&](const auto& visit) {
#pragma unroll
    for (int k = 0; k < per_thread; ++k) {
      const int i = threadIdx.x + k * sort_threads;
      if (i >= partition.electrons) break;
      visit(k, i);
    }
  };

  Vector3<int> bins[per_thread];
  int slots[per_thread]{};
  for_each([&](int k, int i) {
    const Vec at = walkers.brick.place(load(electrons, base + i));
    walkers.all_sites[base + i] = {at, i};
    bins[k] = partition.grid.bin_of(at);
  });
  for (int bin = threadIdx.x; bin < partition_bins; bin += sort_threads) {
    counts[0][bin] = counts[1][bin] = counts[2][bin] = 0;
  }
  __syncthreads();
#pragma unroll
  for (int sort = 0; sort < 3; ++sort) {
    int keys[per_thread];
    for_each([&](int k, int) {
      keys[k] = partition.key(sort, slots[k], bins[k]);
      slots[k] = atomicAdd(&counts[sort][keys[k]], 1);
    });
    __syncthreads();
    scan_counts(counts[sort], partition_bins);
    __syncthreads();
    for_each([&](int k, int) { slots[k] += counts[sort][keys[k]]; });
  }
  for_each([&](int k, int i) { walkers.all_members[base + slots[k]] = i; });
}

}  // namespace spline::tuned

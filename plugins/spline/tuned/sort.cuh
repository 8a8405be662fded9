// Sorts each walker's electrons into tiles of neighbours, by a counting sort with one block per
// walker.
#pragma once

#include "plugins/spline/common/brick.hpp"
#include "plugins/spline/tuned/tiling.hpp"
#include "plugins/spline/tuned/tools.cuh"

namespace spline::tuned {

inline constexpr int sort_threads = 512;

struct Sorted {
  Brick brick;
  Tiling tiling;
  Site* all_sites;  // tagged with the electron's index, or with -1 for padding
  Box* all_boxes;   // the bounding box of each tile

  __device__ Site* sites(std::size_t walker) const { return all_sites + walker * tiling.slots(); }
  __device__ Box* boxes(std::size_t walker) const { return all_boxes + walker * tiling.tiles(); }
};

// An exclusive prefix sum in place, by the whole block.
__device__ inline void scan_counts(int* counts, int size) {
  __shared__ int warp_totals[sort_threads / 32];
  const int own_warp = warp();
  const int each = (size + sort_threads - 1) / sort_threads;
  const int begin = min(size, static_cast<int>(threadIdx.x) * each);
  const int end = min(size, begin + each);
  int own = 0;
  for (int k = begin; k < end; ++k) own += counts[k];
  int running = running_sum(own);
  if (lane() == 31) warp_totals[own_warp] = running;
  __syncthreads();
  running -= own;
  for (int w = 0; w < own_warp; ++w) running += warp_totals[w];
  for (int k = begin; k < end; ++k) {
    const int count = counts[k];
    counts[k] = running;
    running += count;
  }
}

__global__ void __launch_bounds__(sort_threads) sort_kernel(Sorted sorted, const float* electrons) {
  __shared__ int counts[2 * max_sort_bins];
  const Tiling& tiling = sorted.tiling;
  const int bins = tiling.grid.count();
  const int up = tiling.first_electron[1];
  const int padding = tiling.first_tile[1] * tile_size - up;
  Site* const sites = sorted.sites(blockIdx.x);
  electrons += std::size_t{blockIdx.x} * 3 * tiling.electrons();

  for (int k = threadIdx.x; k < 2 * bins; k += sort_threads) counts[k] = 0;
  __syncthreads();
  // One loop serves both passes, so that both compute the same key to the last bit.
#pragma unroll 1
  for (int pass = 0; pass < 2; ++pass) {
#pragma unroll 1
    for (int i = threadIdx.x; i < tiling.electrons(); i += sort_threads) {
      const Vec at = sorted.brick.place(load(electrons, i));
      const int rank = atomicAdd(&counts[tiling.spin_of(i) * bins + tiling.key(at)], 1);
      if (pass == 1) sites[rank + tiling.spin_of(i) * padding] = {at, i};
    }
    __syncthreads();
    if (pass == 0) scan_counts(counts, 2 * bins);
    __syncthreads();
  }

  for (int slot = threadIdx.x; slot < tiling.slots(); slot += sort_threads) {
    BoundingBox bounds;
    if (slot < up || (slot >= up + padding && slot < tiling.electrons() + padding)) {
      bounds.include(sites[slot].at);
    } else {
      sites[slot] = {{far_away, 0, 0}, -1};
    }
    const Box box = box_over_lanes(bounds);
    if (lane() == 0) sorted.boxes(blockIdx.x)[slot / tile_size] = box;
  }
}

}  // namespace spline::tuned

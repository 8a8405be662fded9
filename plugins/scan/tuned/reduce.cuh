// A sum in one launch: the block that finishes last adds up the others' totals, in a fixed order.
// Reads each item once.
#pragma once

#include "plugins/scan/tuned/tile_shape.cuh"
#include "plugins/scan/variants.hpp"

namespace scan {

template <class Shape, class T>
__device__ T own_part_of_tile(const ScanArgs<T>& args, unsigned tile) {
  Pack<T> packs[Shape::rows];
  Shape::load(packs, args.input, tile, args.n);
  T sum = 0;
#pragma unroll
  for (const Pack<T>& pack : packs) sum += pack_total(pack);
  return sum;
}

template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads) reduce_one_tile(ScanArgs<T> args) {
  __shared__ T sums[Shape::warps];
  const T total = block_sums(own_part_of_tile<Shape>(args, 0), sums).total;
  if (threadIdx.x == 0) *args.output = args.init + total;
}

// The last block loads all the block totals at once, so this limits the size of the grid.
inline constexpr int totals_per_thread = 4;

// The counter `finished` must start at zero. The last block's increment wraps it back to zero.
template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads)
    reduce_tiles(ScanArgs<T> args, unsigned tiles, T* block_totals, unsigned* finished) {
  __shared__ T own_sums[Shape::warps];
  __shared__ T final_sums[Shape::warps];

  Carry<T> own = 0;
#pragma unroll 1
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    if (threadIdx.x == 0 && tile + gridDim.x >= tiles) {
      prefetch_line(finished);
      prefetch_line(block_totals + blockIdx.x);
    }
    own += own_part_of_tile<Shape>(args, tile);
  }
  const T block_total = block_sums(static_cast<T>(own), own_sums).total;

  bool is_last = false;
  if (threadIdx.x == 0) {
    block_totals[blockIdx.x] = block_total;
    unsigned earlier;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                 : "=r"(earlier)
                 : "l"(finished), "r"(gridDim.x - 1)
                 : "memory");
    is_last = earlier == gridDim.x - 1;
  }
  if (!__syncthreads_or(is_last)) return;

  T totals[totals_per_thread];
#pragma unroll
  for (int i = 0; i < totals_per_thread; ++i) {
    const unsigned block = threadIdx.x + i * Shape::threads;
    totals[i] = block < gridDim.x ? __ldcg(block_totals + block) : T{0};
  }
  T sum = 0;
#pragma unroll
  for (const T part : totals) sum += part;
  const T total = block_sums(sum, final_sums).total;
  if (threadIdx.x == 0) *args.output = args.init + total;
}

}  // namespace scan

// A sum in one launch: the block that finishes last adds up the others' totals, in a fixed order.
// Reads each item once.
#pragma once

#include "plugins/scan/tuned_scan.cuh"

namespace scan {

template <class Shape, class T>
__device__ T own_part_of_tile(const Job<T>& job, unsigned tile) {
  T sum = 0;
  specialise(Shape::is_whole(job.input, tile, job.n), [&](auto whole) {
    Pack<T> packs[Shape::rows];
#pragma unroll
    for (int row = 0; row < Shape::rows; ++row) {
      packs[row] = load_pack<whole()>(job.input, Shape::own_item(tile, row), job.n);
    }
#pragma unroll
    for (const Pack<T>& pack : packs) sum += pack_total(pack);
  });
  return sum;
}

template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads) reduce_one_tile(Job<T> job) {
  __shared__ T sums[Shape::warps];
  const T total = block_sums(own_part_of_tile<Shape>(job, 0), sums).total;
  if (threadIdx.x == 0) *job.output = job.init + total;
}

// `finished` starts as zero, and wraps back to it.
template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads)
    reduce_tiles(Job<T> job, unsigned tiles, T* block_totals, unsigned* finished) {
  __shared__ T own_sums[Shape::warps];
  __shared__ T final_sums[Shape::warps];
  if (threadIdx.x == 0) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(finished));
    asm volatile("prefetch.global.L2 [%0];" ::"l"(block_totals + blockIdx.x));
  }

  Carry<T> own = 0;
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    own += own_part_of_tile<Shape>(job, tile);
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

  T sum = 0;
#pragma unroll 4
  for (unsigned block = threadIdx.x; block < gridDim.x; block += Shape::threads) {
    sum += __ldcg(block_totals + block);
  }
  const T total = block_sums(sum, final_sums).total;
  if (threadIdx.x == 0) *job.output = job.init + total;
}

}  // namespace scan

// C = AB on tensor cores, through the WMMA interface. A block stages square tiles of A and B in
// shared memory, and each of its four warps sums a quarter of the tile of C. float32 operands are
// rounded to TF32, which needs compute capability 8.0.
#pragma once

#include <mma.h>

#include "gpuharness/cuda.hpp"

namespace tensor_cores {

namespace wmma = nvcuda::wmma;
constexpr unsigned tile = 32, quarter = 16, warps = 4;

template <class T>
__global__ void product(const T* a, const T* b, T* c, std::size_t m, std::size_t n, std::size_t k) {
#if __CUDA_ARCH__ >= 800
  constexpr bool is_float = std::is_same_v<T, float>;
  constexpr unsigned step = is_float ? 8 : 16;
  using Operand = std::conditional_t<is_float, wmma::precision::tf32, T>;
  wmma::fragment<wmma::matrix_a, quarter, quarter, step, Operand, wmma::row_major> from_a;
  wmma::fragment<wmma::matrix_b, quarter, quarter, step, Operand, wmma::row_major> from_b;
  wmma::fragment<wmma::accumulator, quarter, quarter, step, float> sums;
  wmma::fill_fragment(sums, 0.0F);

  __shared__ __align__(32) T rows[tile][tile];
  __shared__ __align__(32) T columns[tile][tile];
  __shared__ __align__(32) float results[tile][tile];
  const auto operand = [](T item) {
    if constexpr (is_float) item = wmma::__float_to_tf32(item);
    return item;
  };
  const unsigned x = threadIdx.x, top = threadIdx.y / 2 * quarter, left = threadIdx.y % 2 * quarter;
  const std::size_t first_row = blockIdx.y * tile, column = blockIdx.x * tile + x;
  for (std::size_t first = 0; first < k; first += tile) {
    for (unsigned y = threadIdx.y; y < tile; y += warps) {
      const std::size_t row = first_row + y;
      rows[y][x] = row < m && first + x < k ? operand(a[row * k + first + x]) : T{0.0F};
      columns[y][x] = column < n && first + y < k ? operand(b[(first + y) * n + column]) : T{0.0F};
    }
    __syncthreads();
    for (unsigned j = 0; j < tile; j += step) {
      wmma::load_matrix_sync(from_a, &rows[top][j], tile);
      wmma::load_matrix_sync(from_b, &columns[j][left], tile);
      wmma::mma_sync(sums, from_a, from_b, sums);
    }
    __syncthreads();
  }
  wmma::store_matrix_sync(&results[top][left], sums, tile, wmma::mem_row_major);
  __syncthreads();
  for (unsigned y = threadIdx.y; y < tile; y += warps) {
    if (first_row + y < m && column < n) c[(first_row + y) * n + column] = results[y][x];
  }
#endif
}

}  // namespace tensor_cores

template <class T>
void multiply_on_tensor_cores(const T* a, const T* b, T* c, std::size_t m, std::size_t n,
                              std::size_t k, cudaStream_t stream) {
  const dim3 grid{gh::blocks(n, tensor_cores::tile), gh::blocks(m, tensor_cores::tile)};
  tensor_cores::product<<<grid, dim3{32, tensor_cores::warps}, 0, stream>>>(a, b, c, m, n, k);
}

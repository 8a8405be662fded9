// The kernels of the published three-launch scans, under their published names. A thread owns `vt`
// consecutive items, and a block one tile. Every thread reaches every barrier, and blocks may have
// any size. `capacity` is a bound on `vt` known at compile time, which keeps the items in
// registers.
#pragma once

#include <cstddef>

namespace scan::original {

template <class T>
__device__ T* shared_items() {
  extern __shared__ __align__(8) unsigned char shared_bytes[];
  return reinterpret_cast<T*>(shared_bytes);
}

__device__ inline std::size_t thread_number() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class T, int capacity>
struct ThreadItems {
  __device__ ThreadItems(const T* input, std::size_t n, int vt) : first{thread_number() * vt} {
    count = first >= n ? 0 : static_cast<int>(n - first < vt ? n - first : vt);
#pragma unroll
    for (int j = 0; j < capacity; ++j) items[j] = j < count ? input[first + j] : T{0};
  }

  __device__ T total() const {
    T sum = 0;
#pragma unroll
    for (int j = 0; j < capacity; ++j) sum += items[j];
    return sum;
  }

  __device__ void write_sums(T* output, T carry, T in_tile, bool inclusive) const {
#pragma unroll
    for (int j = 0; j < capacity; ++j) {
      const T with_item = in_tile + items[j];
      if (j < count) output[first + j] = carry + (inclusive ? with_item : in_tile);
      in_tile = with_item;
    }
  }

  std::size_t first;
  int count;
  T items[capacity];
};

template <class T>
struct BlockSums {
  T before;  // the sum over the earlier threads
  T total;
};

// Hillis and Steele's scan, double-buffered.
template <class T>
__device__ BlockSums<T> block_scan(T value) {
  T* from = shared_items<T>();
  T* to = from + blockDim.x;
  from[threadIdx.x] = value;
  __syncthreads();
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    if (threadIdx.x >= distance) value += from[threadIdx.x - distance];
    to[threadIdx.x] = value;
    __syncthreads();
    T* const filled = to;
    to = from;
    from = filled;
  }
  return {threadIdx.x == 0 ? T{0} : from[threadIdx.x - 1], from[blockDim.x - 1]};
}

// Writes each tile's sum, found by a tree reduction.
template <class T, int capacity>
__global__ void __launch_bounds__(1024)
    k_reduce(const T* input, std::size_t n, int vt, T init, T* tile_sums) {
  T* sums = shared_items<T>();
  sums[threadIdx.x] = ThreadItems<T, capacity>{input, n, vt}.total();
  __syncthreads();
  for (unsigned half = 1U << (31 - __clz(blockDim.x - 1)); half > 0; half /= 2) {
    if (threadIdx.x < half && threadIdx.x + half < blockDim.x) {
      sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) tile_sums[blockIdx.x] = init + sums[0];
}

// Writes each tile's sum, and each thread's prefix in the tile unless `thread_prefixes` is null.
template <class T, int capacity>
__global__ void __launch_bounds__(1024)
    k_upsweep(const T* input, std::size_t n, int vt, T init, T* tile_sums, T* thread_prefixes) {
  const BlockSums<T> sums = block_scan(ThreadItems<T, capacity>{input, n, vt}.total());
  if (thread_prefixes != nullptr) thread_prefixes[thread_number()] = sums.before;
  if (threadIdx.x == 0) tile_sums[blockIdx.x] = init + sums.total;
}

// The spine: one block scans the tile sums in place, with one tile per thread.
template <class T>
__global__ void __launch_bounds__(1024) k_exclusiveScan(T* tile_sums, std::size_t count, T init) {
  const bool has_tile = threadIdx.x < count;
  const BlockSums<T> sums = block_scan(has_tile ? tile_sums[threadIdx.x] : T{0});
  if (has_tile) tile_sums[threadIdx.x] = init + sums.before;
}

template <class T, int capacity>
__global__ void __launch_bounds__(1024)
    k_downsweep(const T* input, T* output, std::size_t n, int vt, const T* carries,
                const T* thread_prefixes, bool inclusive) {
  const ThreadItems<T, capacity> own{input, n, vt};
  own.write_sums(output, carries[blockIdx.x], thread_prefixes[thread_number()], inclusive);
}

// Recomputes the threads' prefixes. A thread writes only its own items, so it works in place.
template <class T, int capacity>
__global__ void __launch_bounds__(1024) k_downsweep2(const T* input, T* output, std::size_t n,
                                                     int vt, const T* carries, bool inclusive) {
  const ThreadItems<T, capacity> own{input, n, vt};
  const T carry = carries[blockIdx.x];
  own.write_sums(output, carry, block_scan(own.total()).before, inclusive);
}

}  // namespace scan::original

// Loads and stores of packs, and sums across a warp or a block.
#pragma once

#include <cstdint>

#include "plugins/scan/common/arithmetic.hpp"

namespace scan {

inline constexpr unsigned all_lanes = ~0U;

__device__ inline int lane() { return threadIdx.x % lanes; }
__device__ inline int warp() { return threadIdx.x / lanes; }

__host__ __device__ inline bool is_pack_aligned(const void* items) {
  return reinterpret_cast<std::uintptr_t>(items) % 16 == 0;
}

// With `whole`, the caller guarantees that the pack is aligned and ends at or before n.
template <bool whole, class T>
__device__ Pack<T> load_pack(const T* items, std::size_t first, std::size_t n) {
  if constexpr (whole) {
    return *reinterpret_cast<const Pack<T>*>(items + first);
  } else {
    return gather_pack(items, first, n);
  }
}

template <bool whole, class T>
__device__ void store_pack(T* items, std::size_t first, std::size_t n, const Pack<T>& pack) {
  if constexpr (whole) {
    *reinterpret_cast<Pack<T>*>(items + first) = pack;
  } else {
    scatter_pack(items, first, n, pack);
  }
}

// Calls body(true_type) or body(false_type), so that the common path has no bounds check per pack.
template <class Body>
__device__ void specialise(bool whole, const Body& body) {
  if (whole) [[likely]] {
    body(std::true_type{});
  } else {
    body(std::false_type{});
  }
}

// Prefetches one cache line into the L2.
__device__ inline void prefetch_line(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// Prefetches a range of items into the L2. The whole warp must call it.
template <class T>
__device__ void prefetch(const T* begin, const T* end) {
  const std::uintptr_t first = (reinterpret_cast<std::uintptr_t>(begin) + 15) / 16 * 16;
  const std::uintptr_t last = reinterpret_cast<std::uintptr_t>(end) / 16 * 16;
#if __CUDA_ARCH__ >= 900
  if (lane() == 0 && first < last) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first),
                 "r"(static_cast<unsigned>(last - first)));
  }
#else
  for (std::uintptr_t line = first + 128 * lane(); line < last; line += 128 * lanes) {
    prefetch_line(reinterpret_cast<const void*>(line));
  }
#endif
}

// Returns the sum over the warp in every lane. Its depth is five additions.
template <class T>
__device__ T warp_total(T value) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<T, std::uint32_t>) {
    return __reduce_add_sync(all_lanes, value);
  } else
#endif
  {
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
  }
}

// Returns `running` plus the earlier lanes' values, and adds all the lanes' values to `running`.
template <class T>
__device__ T warp_prefix(T value, T& running) {
  for (int distance = 1; distance < lanes; distance *= 2) {
    const T earlier = __shfl_up_sync(all_lanes, value, distance);
    if (lane() >= distance) value += earlier;
  }
  const T earlier = __shfl_up_sync(all_lanes, value, 1);
  const T prefix = lane() == 0 ? running : running + earlier;
  running += __shfl_sync(all_lanes, value, lanes - 1);
  return prefix;
}

template <class T>
struct WarpSums {
  T before;  // the sum over the earlier warps
  T total;
};

// Sums over the block with one barrier, at a depth of 5 + warps additions. `slots` must not be in
// use.
template <int warps, class T>
__device__ WarpSums<T> block_sums(T value, T (&slots)[warps]) {
  value = warp_total(value);
  if (lane() == 0) slots[warp()] = value;
  __syncthreads();
  WarpSums<T> sums{};
#pragma unroll
  for (int i = 0; i < warps; ++i) {
    if (i == warp()) sums.before = sums.total;
    sums.total += slots[i];
  }
  return sums;
}

}  // namespace scan

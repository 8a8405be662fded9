// The arithmetic that `tuned` and `host` share. Items travel in 16-byte packs; 32 packs make a row.
#pragma once

#include <cstddef>
#include <type_traits>

#include "gpuharness/cuda.hpp"

namespace scan {

inline constexpr int lanes = 32;

template <class T>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(T);
  T items[size];  // NOLINT(modernize-avoid-c-arrays): device code
};

// The type of a sum that passes along a chain of tiles. As double, the chain's length drops out of
// a float sum's depth.
template <class T>
using Carry = std::conditional_t<std::is_same_v<T, float>, double, T>;

// What a chain of carries adds to the depth. Double ones together cost a float sum less than one
// rounding, and narrowing them costs one.
template <class T>
constexpr std::size_t carry_depth(std::size_t chain) {
  return std::is_same_v<T, float> ? 2 : chain;
}

// Items from `n` on count as zero.
template <class T>
GH_HOST_DEVICE Pack<T> gather_pack(const T* items, std::size_t first, std::size_t n) {
  Pack<T> pack;
  for (int j = 0; j < Pack<T>::size; ++j) pack.items[j] = first + j < n ? items[first + j] : T{0};
  return pack;
}

template <class T>
GH_HOST_DEVICE void scatter_pack(T* items, std::size_t first, std::size_t n, const Pack<T>& pack) {
  for (int j = 0; j < Pack<T>::size; ++j) {
    if (first + j < n) items[first + j] = pack.items[j];
  }
}

template <class T>
GH_HOST_DEVICE T pack_total(const Pack<T>& pack) {
  T total = pack.items[0];
  for (int j = 1; j < Pack<T>::size; ++j) total += pack.items[j];
  return total;
}

// `in_tile` sums the tile's earlier items. The large `tile_prefix` comes last, and so is rounded
// once.
template <class T>
GH_HOST_DEVICE Pack<T> scan_pack(const Pack<T>& pack, T in_tile, T tile_prefix, bool inclusive) {
  Pack<T> sums;
  for (int j = 0; j < Pack<T>::size; ++j) {
    const T with_item = in_tile + pack.items[j];
    sums.items[j] = tile_prefix + (inclusive ? with_item : in_tile);
    in_tile = with_item;
  }
  return sums;
}

}  // namespace scan

// The arithmetic that `tuned` and `host` share. A pack is 16 bytes of items, and a row is 32 packs.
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

// The type of the sum that one tile passes to the next. For float it is double, so that the error
// of a float scan does not grow with the number of tiles.
template <class T>
using Carry = std::conditional_t<std::is_same_v<T, float>, double, T>;

// The depth that a chain of carries adds to a sum. For float, all the double additions together
// cost less than one float rounding, and the conversion back to float costs one.
template <class T>
constexpr std::size_t carry_depth(std::size_t chain) {
  return std::is_same_v<T, float> ? 2 : chain;
}

// Loads a pack item by item. Items at index `n` and beyond are read as zero.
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

// `in_tile` is the sum of the tile's earlier items. The large `tile_prefix` is added last, so each
// result is rounded at its magnitude only once.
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

// How a block divides a tile: a warp owns consecutive rows, and a lane owns one pack of each row,
// so every access is coalesced.
#pragma once

#include "plugins/scan/tuned/block_tools.cuh"

namespace scan {

template <class T, int warp_count, int row_count>
struct TileShape {
  static constexpr int warps = warp_count;
  static constexpr int rows = row_count;  // per warp
  static constexpr int threads = warps * lanes;
  static constexpr int packs = threads * rows;
  static constexpr std::size_t items = packs * Pack<T>::size;

  // The most additions from an item to the tile's total or to a result in the same tile, including
  // the addition of the tile's prefix.
  static constexpr std::size_t depth = 2 * Pack<T>::size + 2 * rows + 5 + warps + 2;

  __device__ static int own_pack(int row) { return (warp() * rows + row) * lanes + lane(); }

  __device__ static std::size_t own_item(unsigned tile, int row) {
    return tile * items + own_pack(row) * Pack<T>::size;
  }

  __device__ static bool is_whole(const T* array, unsigned tile, std::size_t n) {
    return is_pack_aligned(array) && (tile + 1) * items <= n;
  }

  // Issues all of a thread's loads before any is used.
  __device__ static void load(Pack<T> (&own)[rows], const T* array, unsigned tile, std::size_t n) {
    specialise(is_whole(array, tile, n), [&](auto whole) {
#pragma unroll
      for (int row = 0; row < rows; ++row)
        own[row] = load_pack<whole()>(array, own_item(tile, row), n);
    });
  }
};

}  // namespace scan

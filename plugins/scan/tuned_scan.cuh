// Single-pass scans, which move the least possible: each item is read once and written once.
//
// A warp owns consecutive rows of a tile, and a lane one pack of each row, so every access is
// coalesced. While a block draws its ticket it prefetches the tile of its own index into the L2:
// some block needs that tile about then, whichever tile this one draws.
#pragma once

#include "plugins/scan/block_tools.cuh"
#include "plugins/scan/tile_board.cuh"
#include "plugins/scan/variants.hpp"

namespace scan {

template <class T, int warp_count, int row_count>
struct TileShape {
  static constexpr int warps = warp_count;
  static constexpr int rows = row_count;  // of each warp
  static constexpr int threads = warps * lanes;
  static constexpr int packs = threads * rows;
  static constexpr std::size_t items = packs * Pack<T>::size;

  // Into a tile's total, or from an earlier item of the tile into a result, and the tile's prefix.
  static constexpr std::size_t depth = 2 * Pack<T>::size + 2 * rows + 5 + warps + 2;

  __device__ static int own_pack(int row) { return (warp() * rows + row) * lanes + lane(); }

  __device__ static std::size_t own_item(unsigned tile, int row) {
    return tile * items + own_pack(row) * Pack<T>::size;
  }

  __device__ static bool is_whole(const T* array, unsigned tile, std::size_t n) {
    return is_pack_aligned(array) && (tile + 1) * items <= n;
  }
};

template <class Shape, class T>
__device__ Ticket draw_and_prefetch(const Job<T>& job, const TileBoard& board) {
  __shared__ Ticket ticket;
  if (threadIdx.x == 0) ticket = board.draw();
  if (warp() == 1) {
    const std::size_t begin = blockIdx.x * Shape::items;
    prefetch(job.input + begin, job.input + min(begin + Shape::items, job.n));
  }
  if (threadIdx.x == 2 * lanes && blockIdx.x + 1 < gridDim.x) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(board.slot_of(blockIdx.x)));
  }
  __syncthreads();
  return ticket;
}

// For few tiles, where latency rules. The tile stays in registers, and each block adds up all the
// earlier tiles' totals at once, so no chain of prefixes forms and the result is reproducible.
// With `alone` there is one tile and no board.
template <class Shape, bool alone, class T>
__global__ void __launch_bounds__(Shape::threads) scan_few_tiles(Job<T> job, TileBoard board) {
  __shared__ T own_sums[Shape::warps];
  const Ticket ticket = alone ? Ticket{} : draw_and_prefetch<Shape>(job, board);

  Pack<T> packs[Shape::rows];
  specialise(Shape::is_whole(job.input, ticket.tile, job.n), [&](auto whole) {
#pragma unroll
    for (int row = 0; row < Shape::rows; ++row) {
      packs[row] = load_pack<whole()>(job.input, Shape::own_item(ticket.tile, row), job.n);
    }
  });
  T own = 0;
#pragma unroll
  for (const Pack<T>& pack : packs) own += pack_total(pack);
  WarpSums<T> sums = block_sums(own, own_sums);
  if (!alone && threadIdx.x == 0) board.publish(ticket, sums.total, false);

  T in_tile[Shape::rows];
#pragma unroll
  for (int row = 0; row < Shape::rows; ++row) {
    in_tile[row] = warp_prefix(pack_total(packs[row]), sums.before);
  }

  T tile_prefix = job.init;
  if constexpr (!alone) {
    __shared__ T earlier_sums[Shape::warps];
    T earlier = 0;
#pragma unroll 1
    for (unsigned tile = threadIdx.x; tile < ticket.tile; tile += Shape::threads) {
      Notice<T> notice;
      Patience patience;
      while (!(notice = board.read<T>(tile)).is_valid(ticket.epoch)) patience.spend();
      earlier += notice.sum();
    }
    tile_prefix += block_sums(earlier, earlier_sums).total;
  }

  specialise(Shape::is_whole(job.output, ticket.tile, job.n), [&](auto whole) {
#pragma unroll
    for (int row = 0; row < Shape::rows; ++row) {
      store_pack<whole()>(
          job.output, Shape::own_item(ticket.tile, row), job.n,
          scan_pack(packs[row], in_tile[row], tile_prefix, job.kind == Kind::inclusive));
    }
  });
}

// Merrill and Garland's decoupled look-back, by one warp: adds the earlier tiles' totals, 32 at a
// time, until it meets a prefix. `init` stands as the prefix before tile 0.
template <class Sum>
__device__ Sum look_back(const TileBoard& board, Ticket ticket, Sum init) {
  Sum sum = 0;
  Patience patience;
  for (int tile = static_cast<int>(ticket.tile) - 1 - lane();; tile -= lanes) {
    auto notice = tile >= 0 ? board.read<Sum>(tile) : Notice<Sum>::of(init, true, ticket.epoch);
    while (true) {
      const bool is_valid = notice.is_valid(ticket.epoch);
      const unsigned prefixes = __ballot_sync(all_lanes, is_valid && notice.is_prefix());
      const unsigned needed = prefixes ^ (prefixes - 1);  // the lanes up to the nearest prefix
      if ((__ballot_sync(all_lanes, !is_valid) & needed) == 0) {
        if ((needed >> lane()) % 2 != 0) sum += notice.sum();
        if (prefixes != 0) return warp_total(sum);
        break;
      }
      patience.spend();
      __nanosleep(300);
      if (!is_valid) notice = board.read<Sum>(tile);
    }
  }
}

template <class T>
__device__ void start_copy_to_shared(Pack<T>* to, const T* from) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
#else
  *to = *reinterpret_cast<const Pack<T>*>(from);
#endif
}

__device__ inline void await_own_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// For many tiles, where bandwidth rules. A tile waits for its prefix in shared memory, so registers
// do not limit the bytes in flight. A thread reads back only the packs that it brought in.
template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads) scan_many_tiles(Job<T> job, TileBoard board) {
  __shared__ Pack<T> packs[Shape::packs];
  __shared__ T own_sums[Shape::warps];
  __shared__ T tile_prefix;
  const Ticket ticket = draw_and_prefetch<Shape>(job, board);

  if (Shape::is_whole(job.input, ticket.tile, job.n)) [[likely]] {
#pragma unroll
    for (int row = 0; row < Shape::rows; ++row) {
      start_copy_to_shared(&packs[Shape::own_pack(row)],
                           job.input + Shape::own_item(ticket.tile, row));
    }
    await_own_copies();
  } else {
#pragma unroll 4
    for (int row = 0; row < Shape::rows; ++row) {
      packs[Shape::own_pack(row)] =
          gather_pack(job.input, Shape::own_item(ticket.tile, row), job.n);
    }
  }
  T own = 0;
#pragma unroll
  for (int row = 0; row < Shape::rows; ++row)
    own += pack_total(Pack<T>{packs[Shape::own_pack(row)]});
  WarpSums<T> sums = block_sums(own, own_sums);

  if (warp() == 0) {
    if (lane() == 0) board.publish<Carry<T>>(ticket, sums.total, false);
    const Carry<T> earlier = look_back<Carry<T>>(board, ticket, job.init);
    if (lane() == 0) {
      board.publish<Carry<T>>(ticket, earlier + sums.total, true);
      tile_prefix = static_cast<T>(earlier);
    }
  }
  __syncthreads();

  const T prefix = tile_prefix;
  specialise(Shape::is_whole(job.output, ticket.tile, job.n), [&](auto whole) {
#pragma unroll(whole() ? Shape::rows : 1)
    for (int row = 0; row < Shape::rows; ++row) {
      const Pack<T> pack = packs[Shape::own_pack(row)];
      const T in_tile = warp_prefix(pack_total(pack), sums.before);
      store_pack<whole()>(job.output, Shape::own_item(ticket.tile, row), job.n,
                          scan_pack(pack, in_tile, prefix, job.kind == Kind::inclusive));
    }
  });
}

}  // namespace scan

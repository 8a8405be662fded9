// Single-pass scans, which move the least possible: each item is read once and written once.
//
// While a block draws its ticket it prefetches the tile of its own index into the L2, in one bulk
// request: some block needs that tile about then, whichever tile this one draws.
#pragma once

#include "plugins/scan/tile_board.cuh"
#include "plugins/scan/tile_shape.cuh"
#include "plugins/scan/variants.hpp"

namespace scan {

template <class Shape, class T>
__device__ Ticket draw_and_prefetch(const Job<T>& job, const TileBoard& board) {
  __shared__ Ticket ticket;
  if (threadIdx.x == 0) ticket = board.draw();
  if (warp() == 1) {
    const std::size_t begin = blockIdx.x * Shape::items;
    prefetch(job.input + begin, job.input + min(begin + Shape::items, job.n));
  }
  if (threadIdx.x == 2 * lanes && blockIdx.x + 1 < gridDim.x) {
    prefetch_line(board.slot_of(blockIdx.x));
  }
  __syncthreads();
  return ticket;
}

// The in-tile half of a scan. `pack(row)` gives the thread's packs, wherever the kernel keeps them.
template <class Shape, class T>
class TileScan {
 public:
  // Every thread gets the tile's total. One barrier.
  template <class Packs>
  __device__ T sum(const Packs& pack) {
    __shared__ T slots[Shape::warps];
    T own = 0;
#pragma unroll
    for (int row = 0; row < Shape::rows; ++row) own += pack_total(pack(row));
    const WarpSums<T> sums = block_sums(own, slots);
    running_ = sums.before;
    return sums.total;
  }

  // Needs no other tile, so it fills the time in which the published total travels.
  template <class Packs>
  __device__ void scan_rows(const Packs& pack) {
#pragma unroll
    for (int row = 0; row < Shape::rows; ++row) {
      in_tile_[row] = warp_prefix(pack_total(pack(row)), running_);
    }
  }

  template <class Packs>
  __device__ void store(const Packs& pack, const Job<T>& job, unsigned tile, T tile_prefix) const {
    specialise(Shape::is_whole(job.output, tile, job.n), [&](auto whole) {
#pragma unroll
      for (int row = 0; row < Shape::rows; ++row) {
        store_pack<whole()>(
            job.output, Shape::own_item(tile, row), job.n,
            scan_pack(pack(row), in_tile_[row], tile_prefix, job.kind == Kind::inclusive));
      }
    });
  }

 private:
  T running_;
  T in_tile_[Shape::rows];
};

// For few tiles, where latency rules. The tile stays in registers, and each block adds up all the
// earlier tiles' totals at once, so no chain of prefixes forms and the result is reproducible.
// With `alone` there is one tile and no board.
template <class Shape, bool alone, class T>
__global__ void __launch_bounds__(Shape::threads) scan_few_tiles(Job<T> job, TileBoard board) {
  const Ticket ticket = alone ? Ticket{} : draw_and_prefetch<Shape>(job, board);
  Pack<T> packs[Shape::rows];
  Shape::load(packs, job.input, ticket.tile, job.n);
  const auto pack = [&](int row) { return packs[row]; };

  TileScan<Shape, T> scan;
  const T total = scan.sum(pack);
  if (!alone && threadIdx.x == 0) board.publish(ticket, total, false);
  scan.scan_rows(pack);

  T tile_prefix = job.init;
  if constexpr (!alone) {
    __shared__ T slots[Shape::warps];
    T earlier = 0;
#pragma unroll 1
    for (unsigned tile = threadIdx.x; tile < ticket.tile; tile += Shape::threads) {
      Notice<T> notice;
      Patience patience;
      while (!(notice = board.read<T>(tile)).is_valid(ticket.epoch)) patience.spend();
      earlier += notice.sum();
    }
    tile_prefix += block_sums(earlier, slots).total;
  }
  scan.store(pack, job, ticket.tile, tile_prefix);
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
  const auto pack = [&](int row) { return packs[Shape::own_pack(row)]; };

  TileScan<Shape, T> scan;
  const Carry<T> total = scan.sum(pack);
  if (threadIdx.x == 0) board.publish(ticket, total, false);
  scan.scan_rows(pack);

  if (warp() == 0) {
    const Carry<T> earlier = look_back<Carry<T>>(board, ticket, job.init);
    if (lane() == 0) {
      board.publish(ticket, earlier + total, true);
      tile_prefix = static_cast<T>(earlier);
    }
  }
  __syncthreads();
  scan.store(pack, job, ticket.tile, tile_prefix);
}

}  // namespace scan

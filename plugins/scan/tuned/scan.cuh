// Single-pass scans. Each item is read once and written once, which is the minimum traffic.
//
// While a block waits for its ticket, it prefetches the tile with its own block index into the L2,
// in one bulk request. Whichever tile this block gets, some block is about to need that one.
#pragma once

#include "plugins/scan/tuned/tile_shape.cuh"
#include "plugins/scan/tuned/tile_status.cuh"
#include "plugins/scan/variants.hpp"

namespace scan {

template <class Shape, class T>
__device__ Ticket take_ticket_and_prefetch(const ScanArgs<T>& args,
                                           const TileStatusArray& statuses) {
  __shared__ Ticket ticket;
  if (threadIdx.x == 0) ticket = statuses.take_ticket();
  if (warp() == 1) {
    const std::size_t begin = blockIdx.x * Shape::items;
    prefetch(args.input + begin, args.input + min(begin + Shape::items, args.n));
  }
  if (threadIdx.x == 2 * lanes && blockIdx.x + 1 < gridDim.x) {
    prefetch_line(statuses.slot_of(blockIdx.x));
  }
  __syncthreads();
  return ticket;
}

// The part of a scan that stays within one tile. `pack(row)` returns the thread's pack of that row,
// from registers or from shared memory.
template <class Shape, class T>
class TileScan {
 public:
  // Returns the tile's total in every thread. Contains one barrier.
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

  // This depends on no other tile, so it overlaps with the latency of publishing the total.
  template <class Packs>
  __device__ void scan_rows(const Packs& pack) {
#pragma unroll
    for (int row = 0; row < Shape::rows; ++row) {
      in_tile_[row] = warp_prefix(pack_total(pack(row)), running_);
    }
  }

  template <class Packs>
  __device__ void store(const Packs& pack, const ScanArgs<T>& args, unsigned tile,
                        T tile_prefix) const {
    specialise(Shape::is_whole(args.output, tile, args.n), [&](auto whole) {
#pragma unroll
      for (int row = 0; row < Shape::rows; ++row) {
        store_pack<whole()>(
            args.output, Shape::own_item(tile, row), args.n,
            scan_pack(pack(row), in_tile_[row], tile_prefix, args.kind == Kind::inclusive));
      }
    });
  }

 private:
  T running_;
  T in_tile_[Shape::rows];
};

// For few tiles, where latency dominates. The tile stays in registers. Each block adds up the
// totals of all earlier tiles at once, so there is no chain of prefixes and the result is
// reproducible. With `single_tile` the status array is not used.
template <class Shape, bool single_tile, class T>
__global__ void __launch_bounds__(Shape::threads)
    scan_few_tiles(ScanArgs<T> args, TileStatusArray statuses) {
  const Ticket ticket = single_tile ? Ticket{} : take_ticket_and_prefetch<Shape>(args, statuses);
  Pack<T> packs[Shape::rows];
  Shape::load(packs, args.input, ticket.tile, args.n);
  const auto pack = [&](int row) { return packs[row]; };

  TileScan<Shape, T> scan;
  const T total = scan.sum(pack);
  if (!single_tile && threadIdx.x == 0) statuses.publish(ticket, total, false);
  scan.scan_rows(pack);

  T tile_prefix = args.init;
  if constexpr (!single_tile) {
    __shared__ T slots[Shape::warps];
    T earlier = 0;
#pragma unroll 1
    for (unsigned tile = threadIdx.x; tile < ticket.tile; tile += Shape::threads) {
      TileStatus<T> status;
      SpinLimit spin_limit;
      while (!(status = statuses.read<T>(tile)).is_valid(ticket.epoch)) spin_limit.count_poll();
      earlier += status.sum();
    }
    tile_prefix += block_sums(earlier, slots).total;
  }
  scan.store(pack, args, ticket.tile, tile_prefix);
}

// Merrill and Garland's decoupled look-back, run by one warp. It adds the earlier tiles' totals, 32
// at a time, until it finds a published prefix. `init` serves as the prefix before tile 0.
template <class Sum>
__device__ Sum look_back(const TileStatusArray& statuses, Ticket ticket, Sum init) {
  Sum sum = 0;
  SpinLimit spin_limit;
  for (int tile = static_cast<int>(ticket.tile) - 1 - lane();; tile -= lanes) {
    auto status =
        tile >= 0 ? statuses.read<Sum>(tile) : TileStatus<Sum>::of(init, true, ticket.epoch);
    while (true) {
      const bool is_valid = status.is_valid(ticket.epoch);
      const unsigned prefixes = __ballot_sync(all_lanes, is_valid && status.is_prefix());
      const unsigned needed = prefixes ^ (prefixes - 1);  // the lanes up to the nearest prefix
      if ((__ballot_sync(all_lanes, !is_valid) & needed) == 0) {
        if ((needed >> lane()) % 2 != 0) sum += status.sum();
        if (prefixes != 0) return warp_total(sum);
        break;
      }
      spin_limit.count_poll();
      __nanosleep(300);
      if (!is_valid) status = statuses.read<Sum>(tile);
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

// For many tiles, where bandwidth dominates. A tile waits for its prefix in shared memory, so
// registers do not limit the bytes in flight. A thread reads only the packs that it copied itself.
template <class Shape, class T>
__global__ void __launch_bounds__(Shape::threads)
    scan_many_tiles(ScanArgs<T> args, TileStatusArray statuses) {
  __shared__ Pack<T> packs[Shape::packs];
  __shared__ T tile_prefix;
  const Ticket ticket = take_ticket_and_prefetch<Shape>(args, statuses);

  if (Shape::is_whole(args.input, ticket.tile, args.n)) [[likely]] {
#pragma unroll
    for (int row = 0; row < Shape::rows; ++row) {
      start_copy_to_shared(&packs[Shape::own_pack(row)],
                           args.input + Shape::own_item(ticket.tile, row));
    }
    await_own_copies();
  } else {
#pragma unroll 4
    for (int row = 0; row < Shape::rows; ++row) {
      packs[Shape::own_pack(row)] =
          gather_pack(args.input, Shape::own_item(ticket.tile, row), args.n);
    }
  }
  const auto pack = [&](int row) { return packs[Shape::own_pack(row)]; };

  TileScan<Shape, T> scan;
  const Carry<T> total = scan.sum(pack);
  if (threadIdx.x == 0) statuses.publish(ticket, total, false);
  scan.scan_rows(pack);

  if (warp() == 0) {
    const Carry<T> earlier = look_back<Carry<T>>(statuses, ticket, args.init);
    if (lane() == 0) {
      statuses.publish(ticket, earlier + total, true);
      tile_prefix = static_cast<T>(earlier);
    }
  }
  __syncthreads();
  scan.store(pack, args, ticket.tile, tile_prefix);
}

}  // namespace scan

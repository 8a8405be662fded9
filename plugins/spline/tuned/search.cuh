// A warp's search for the electrons near a box. Lanes first test the images of a tile each. The
// warp then tests the electrons of each image that passed, and queues those within reach, so that
// the costly arithmetic always has a partner in every lane.
#pragma once

#include "plugins/spline/tuned/sort.cuh"

namespace spline::tuned {

inline constexpr int search_threads = 128;

struct Search {
  std::size_t walker;
  int first_tile;
  int end_tile;
  Box box;
  float reach;
};

// label(electron, slot) gives a partner's tag, or a negative number to drop it. Every lane calls
// visit(partner) together; the last round is filled up with partners that are far away.
template <class Label, class Visit>
__device__ void for_each_neighbour(const Sorted& sorted, const Search& search, const Label& label,
                                   const Visit& visit) {
  __shared__ Site queues[search_threads / 32][2 * tile_size];
  Site* const queue = queues[warp()];
  const Site* const sites = sorted.sites(search.walker);
  const Box* const boxes = sorted.boxes(search.walker);
  const unsigned lower_lanes = (1U << lane()) - 1;
  int queued = 0;

  for (int first = search.first_tile; first < search.end_tile; first += 32) {
    const int own_tile = first + lane();
    Shifts shifts{sorted.brick, boxes[min(own_tile, search.end_tile - 1)], search.box, search.reach};
    for (bool has_image = own_tile < search.end_tile;;) {
      Vec shift{};
      has_image = has_image && shifts.next(sorted.brick, shift);
      unsigned images = __ballot_sync(all_lanes, has_image);
      if (images == 0) break;
      do {
        const int source = 31 - __clz(images);
        images ^= 1U << source;
        const int slot = (first + source) * tile_size + lane();
        const Site site = sites[slot];
        const Site partner{site.at + from_lane(shift, source), label(site.tag, slot)};
        const bool is_near = search.box.gap_squared(partner.at) < search.reach * search.reach;
        const bool is_kept = is_near && partner.tag >= 0;
        const unsigned kept = __ballot_sync(all_lanes, is_kept);
        if (is_kept) queue[queued + __popc(kept & lower_lanes)] = partner;
        queued += __popc(kept);
        if (queued < 32) continue;
        queued -= 32;
        __syncwarp();
        const Site next = queue[queued + lane()];
        __syncwarp();
        visit(next);
      } while (images != 0);
    }
  }
  if (queued == 0) return;
  __syncwarp();
  const Site last = lane() < queued ? queue[lane()] : Site{{-far_away, 0, 0}, -1};
  __syncwarp();
  visit(last);
}

// Items that are dealt to warps in batches. Neighbouring items read the same tiles, so a batch
// finds most of them in the L1 cache.
struct Batches {
  int items;
  int batch;

  template <class Visit>
  __device__ void for_each(const Visit& visit) const {
    const int warps = blockDim.x / 32;
    const int first = blockIdx.x * warps * batch;
    const int end = min(items, first + warps * batch);
    for (int item = first + warp(); item < end; item += warps) visit(item);
  }

  [[nodiscard]] unsigned blocks(int threads) const { return gh::blocks(items, threads / 32 * batch); }
};

}  // namespace spline::tuned

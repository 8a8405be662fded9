// A warp's search for the electrons near a box. First, each lane tests the periodic images of one
// tile. The warp then tests the electrons of each image that passed, and queues those within reach,
// so that every lane has a partner when the spline is evaluated.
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

// Appends the item of each lane for which `wants` is true. `size` is the same in all lanes.
__device__ inline void append(Site* list, int& size, bool wants, const Site& item) {
  const unsigned lanes = __ballot_sync(all_lanes, wants);
  Site* const place = list + size + __popc(lanes & ((1U << lane()) - 1));
  if (wants) *place = item;
  size += __popc(lanes);
}

inline constexpr int image_capacity = 96;
inline constexpr int queue_capacity = 192;

// Lists the images within reach of the 32 tiles from `first` on, and returns their number. Each is
// a shift, tagged with the tile's first slot. A lane finds one image per round. If the list fills
// up, `resume` is set to the round at which the next call must continue, and otherwise to -1. That
// call repeats the earlier rounds, which is cheaper than keeping each lane's state in registers.
__device__ inline int list_images(const Sorted& sorted, const Search& search, int first,
                                  int& resume, Site* images) {
  const int tile = first + lane();
  const Box box = sorted.boxes(search.walker)[min(tile, search.end_tile - 1)];
  Shifts shifts{sorted.brick, box, search.box, search.reach};
  bool has_image = tile < search.end_tile;
  int count = 0;
  int round = 0;
  for (; count + 32 < image_capacity; ++round) {
    Vec shift{};
    has_image = has_image && shifts.next(sorted.brick, shift);
    if (!__any_sync(all_lanes, has_image)) break;
    if (round >= resume) append(images, count, has_image, Site{shift, tile * tile_size});
  }
  resume = count + 32 < image_capacity ? -1 : round;
  // Padding, because the images are read two at a time.
  if (lane() == 0) images[count] = {{0, far_away, 0}, 0};
  __syncwarp();
  return count;
}

// label(electron, slot) returns a partner's tag, or a negative number to drop it. All lanes call
// visit(partner) together. The last round is padded with partners that are far away.
template <int threads = search_threads, class Label, class Visit>
__device__ void for_each_neighbour(const Sorted& sorted, const Search& search, const Label& label,
                                   const Visit& visit) {
  __shared__ Site lists[threads / 32][queue_capacity + image_capacity];
  Site* const queue = lists[warp()];
  Site* const images = queue + queue_capacity;
  const Site* const sites = sorted.sites(search.walker) + lane();
  int queued = 0;
  const auto sift = [&](const Site& image, const Site& site) {
    const Site partner{site.at + image.at, label(site.tag, image.tag + lane())};
    const bool is_near = search.box.gap_squared(partner.at) < search.reach * search.reach;
    append(queue, queued, is_near && partner.tag >= 0, partner);
  };

  for (int first = search.first_tile; first < search.end_tile; first += 32) {
    for (int resume = 0; resume >= 0;) {
      __syncwarp();
      const int count = list_images(sorted, search, first, resume, images);
      for (int k = 0; k < count;) {
        for (; k < count && queued + 2 * tile_size <= queue_capacity; k += 2) {
          const Site image[2] = {images[k], images[k + 1]};
          const Site site[2] = {sites[image[0].tag], sites[image[1].tag]};
          sift(image[0], site[0]);
          sift(image[1], site[1]);
        }
        __syncwarp();
#pragma unroll 1
        for (; queued >= 32; queued -= 32) visit(Site{queue[queued - 32 + lane()]});
        __syncwarp();
      }
    }
  }
  if (queued > 0) visit(lane() < queued ? Site{queue[lane()]} : Site{{-far_away, 0, 0}, -1});
}

// Distributes items to warps in batches. Neighbouring items read the same tiles, so a batch finds
// most of them in the L1 cache.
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

  [[nodiscard]] unsigned blocks(int threads) const {
    return gh::blocks(items, threads / 32 * batch);
  }
};

}  // namespace spline::tuned

// The memory layout of the pruned transforms on any grid. Everything is stored in pairs along y: in
// frequency space ky and -ky, which have the same root, and in real space the rows y and y + 1.
//
//   spectra  [field][tile][kz][place in the tile]
//   planes   [field][z][place], for the kept z. The passes along y and x work on them in place.
//
// A place is (index of the pair) * half_x + kx, and a tile is eight places. Where ky is its own
// mirror, and in the places that pad the last tile, the spectra hold zeros.
#pragma once

#include "plugins/hmc/operation/sizes.hpp"
#include "plugins/hmc/tuned/cache.cuh"
#include "plugins/hmc/tuned/general/lines.cuh"
#include "plugins/hmc/tuned/overlap.cuh"

namespace hmc::pruned::general {

struct alignas(16) Pair {
  Complex first;
  Complex second;
};

inline constexpr unsigned tile_places = cache_line_values / 2;

// The lines and the threads of a block, in the passes along y and z.
inline constexpr unsigned block_lines = cache_line_values;
inline constexpr unsigned block_threads = 256;

// In these passes, value i of a line is at i * block_lines + line in shared memory.
__device__ inline LineShare interleaved_lines() {
  return {threadIdx.x % block_lines, block_lines, threadIdx.x / block_lines,
          block_threads / block_lines};
}

// Whether the frequency k differs from -k.
constexpr bool has_mirror(unsigned k, unsigned length) { return k != 0 && 2 * k != length; }

struct Layout {
  constexpr explicit Layout(Extents grid_extents)
      : grid{grid_extents},
        octant{grid.octant()},
        places{octant.x * octant.y},
        tiles{(places + tile_places - 1) / tile_places} {}

  [[nodiscard]] constexpr unsigned plane_pitch() const { return tiles * tile_places; }
  [[nodiscard]] constexpr unsigned tile_pairs() const { return grid.z * tile_places; }
  [[nodiscard]] constexpr unsigned tile_roots() const { return octant.z * tile_places; }

  // In Parseval's sum a place counts twice, unless its conjugate is also stored.
  [[nodiscard]] constexpr float weight(unsigned place) const {
    return has_mirror(place % octant.x, grid.x) ? 2 : 1;
  }

  // For each root, as [tile][|kz|][place in the tile], its index in the octant.
  [[nodiscard]] std::vector<unsigned> octant_places() const {
    std::vector<unsigned> indices(tiles * tile_roots());
    for (unsigned i = 0; i < indices.size(); ++i) {
      const unsigned place = i / tile_roots() * tile_places + i % tile_places;
      indices[i] = i % tile_roots() / tile_places * places + std::min(place, places - 1);
    }
    return indices;
  }

  Extents grid;
  Extents octant;
  unsigned places;  // of a plane
  unsigned tiles;
};

// The arguments of a pass. Outside the corner `kept` of the grid, a forward transform assumes zeros
// and an inverse transform writes nothing.
struct Pass : Layout {
  [[nodiscard]] constexpr Pair* plane(unsigned number) const {
    return planes + number * plane_pitch();
  }

  unsigned fields;
  Extents kept;
  LinePlan x;
  LinePlan y;
  LinePlan z;
  Pair* planes;
};

}  // namespace hmc::pruned::general

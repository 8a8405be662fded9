// How a walker is divided into compact tiles of 32 electrons of either spin. It is cut along z into
// slabs, each slab along y into columns, and each column along x into tiles. Every cut is by count,
// so only the last tile is not full. The division affects only the speed.
#pragma once

#include "plugins/spline/tuned/tiling.hpp"

namespace spline {

inline constexpr int max_partitioned_electrons = 4096;
inline constexpr int partition_bins = 2048;

struct Partition {
  explicit Partition(const System& system);

  // The keys of three sorts in turn. `slot` is the electron's place after the sort before.
  [[nodiscard]] GH_HOST_DEVICE int key(int sort, int slot, Vector3<int> bin) const {
    const int column = slot / tile_size * slabs * columns_in_slab / tiles;
    if (sort == 0) return bin.z;
    if (sort == 1) return column / columns_in_slab * grid.bins.y + bin.y;
    return column * grid.bins.x + bin.x;
  }

  int up;
  int electrons;
  int tiles;
  int slabs;
  int columns_in_slab;
  Grid grid;

 private:
  Partition(const System& system, const Box& domain);
};

// Whether the search by bit masks is faster than the search by clusters, if the electrons fill the
// cell evenly.
bool masks_pay(const System& system);

}  // namespace spline

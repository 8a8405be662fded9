// How a walker's electrons are sorted so that neighbours in memory are neighbours in space. Each
// spin fills its own tiles, along a path that snakes up and down the columns of the brick. A search
// skips tiles by their bounding boxes. The order affects only the speed.
#pragma once

#include "plugins/spline/common/grid.hpp"

namespace spline {

inline constexpr int tile_size = 32;
inline constexpr int cluster_size = 8;      // consecutive electrons that share one search
inline constexpr int max_sort_bins = 4096;  // for each spin

struct Tiling {
  explicit Tiling(const System& system);

  [[nodiscard]] GH_HOST_DEVICE int tiles() const { return first_tile[2]; }
  [[nodiscard]] GH_HOST_DEVICE int slots() const { return tiles() * tile_size; }

  [[nodiscard]] GH_HOST_DEVICE int electrons() const { return first_electron[2]; }
  [[nodiscard]] GH_HOST_DEVICE int spin_of(int electron) const {
    return electron < first_electron[1] ? 0 : 1;
  }
  [[nodiscard]] GH_HOST_DEVICE int spin_of_tile(int tile) const {
    return tile < first_tile[1] ? 0 : 1;
  }

  // The sort key: the index along the path of a position in the brick.
  [[nodiscard]] GH_HOST_DEVICE int key(Vec point) const {
    const auto snake = [](int lane, int step, int steps) {
      return lane * steps + (lane % 2 == 0 ? step : steps - 1 - step);
    };
    const Vector3<int> bin = grid.bin_of(point);
    return snake(snake(bin.x, bin.y, grid.bins.y), bin.z, grid.bins.z);
  }

  Grid grid;
  std::array<int, 3> first_electron;  // the first of each spin, and the end
  std::array<int, 3> first_tile;
};

}  // namespace spline

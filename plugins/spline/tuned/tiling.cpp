#include "plugins/spline/tuned/tiling.hpp"

#include <algorithm>

namespace spline {
namespace {

// Columns are as wide as a cube that holds 16 electrons of one spin, which is between the sizes of
// a cluster and a tile.
Grid column_grid(const System& system) {
  const Box domain = domain_of(system, 2);
  const Vec sides = 2 * domain.half;
  const int electrons = std::max({system.up, system.down, 1});
  const float width = std::cbrt(16 * sides.x * sides.y * sides.z / static_cast<float>(electrons));
  const auto across = [&](float side) {
    return static_cast<int>(std::clamp(std::round(side / width), 1.0f, 24.0f));
  };
  const int columns = across(sides.x) * across(sides.y);
  const int layers = std::clamp(2 * electrons / columns, 1, max_sort_bins / columns);
  return {domain, {across(sides.x), across(sides.y), layers}};
}

int tiles_for(int electrons) { return static_cast<int>(gh::ceil_div(electrons, tile_size)); }

}  // namespace

Tiling::Tiling(const System& system)
    : grid{column_grid(system)},
      first_electron{0, system.up, system.up + system.down},
      first_tile{0, tiles_for(system.up), tiles_for(system.up) + tiles_for(system.down)} {}

}  // namespace spline

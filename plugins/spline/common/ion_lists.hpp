// Ions never move, so the set-up lists, for each bin of a grid over the brick, the ion images that
// can reach it. The one-body field at a point then costs the same in a cell of any size.
#pragma once

#include <vector>

#include "plugins/spline/common/brick.hpp"
#include "plugins/spline/common/cubics.hpp"
#include "plugins/spline/common/grid.hpp"

namespace spline {

struct IonLists {
  Grid grid;
  const int* starts;  // where each bin's list starts, and where the last one ends
  const Site* ions;   // tagged with their species

  [[nodiscard]] GH_HOST_DEVICE static int number(const Grid& grid, Vector3<int> bin) {
    return (bin.x * grid.bins.y + bin.y) * grid.bins.z + bin.z;
  }

  // Calls visit(species, point - ion) for each listed ion. The point must already be in the brick.
  template <class Visit>
  GH_HOST_DEVICE void for_each_near(Vec point, const Visit& visit) const {
    const int bin = number(grid, grid.bin_of(point));
    const int end = starts[bin + 1];
    for (int k = starts[bin]; k < end; k += batch) {
      std::array<Site, batch> loaded;
      for (int j = 0; j < batch; ++j) loaded[j] = ions[k + j];
      for (const Site& ion : loaded) visit(ion.tag, point - ion.at);
    }
  }

  [[nodiscard]] GH_HOST_DEVICE Field field(const Splines& splines, Vec point) const {
    Field sum;
    for_each_near(point, [&](int species, Vec d) {
      sum.add(splines.knots[first_species + species], splines.cubics, Pair{d});
    });
    return sum;
  }

  // Lists are padded to a multiple of this, so that several loads are in flight.
  static constexpr int batch = 4;
};

struct IonListStore {
  explicit IonListStore(const System& system);

  [[nodiscard]] IonLists view() const { return {grid, starts.data(), ions.data()}; }

  Grid grid;
  std::vector<int> starts;
  std::vector<Site> ions;
};

}  // namespace spline

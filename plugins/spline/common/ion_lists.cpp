#include "plugins/spline/common/ion_lists.hpp"

#include <algorithm>

namespace spline {
namespace {

float ion_reach(const System& system) {
  double longest = 0.1;
  for (const Species& species : system.species) longest = std::max(longest, species.functor.cutoff);
  return static_cast<float>(1.001 * longest);
}

// With bins a third of the cutoff wide, a list holds about twice as many ions as are in range.
Grid ion_grid(const System& system) {
  const float reach = ion_reach(system);
  const Box domain = domain_of(system, reach);
  return {domain, lower(6 / reach * domain.half + Vec{1, 1, 1}, {32, 32, 32}).as<int>()};
}

void add_to_nearby_bins(const Grid& grid, const Site& ion, float reach,
                        std::vector<std::vector<Site>>& lists) {
  const Vec width{1 / grid.per_width.x, 1 / grid.per_width.y, 1 / grid.per_width.z};
  const Vector3<int> low = grid.bin_of(ion.at - Vec{reach, reach, reach});
  const Vector3<int> high = grid.bin_of(ion.at + Vec{reach, reach, reach});
  for (int x = low.x; x <= high.x; ++x) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int z = low.z; z <= high.z; ++z) {
        const Vec bin = Vector3<int>{x, y, z}.as<float>() + Vec{0.5f, 0.5f, 0.5f};
        const Box box{grid.corner + Vec{bin.x * width.x, bin.y * width.y, bin.z * width.z},
                      0.5f * width};
        if (box.gap_squared(ion.at) >= reach * reach) continue;
        lists[IonLists::number(grid, {x, y, z})].push_back(ion);
      }
    }
  }
}

}  // namespace

IonListStore::IonListStore(const System& system) : grid{ion_grid(system)}, starts{0} {
  const Brick brick{system};
  const Box domain = domain_of(system, ion_reach(system));
  std::vector<std::vector<Site>> lists(grid.count());
  for (int s = 0; s < std::ssize(system.species); ++s) {
    const auto reach = static_cast<float>(1.001 * system.species[s].functor.cutoff);
    for (const Point& position : system.species[s].ions) {
      const Vec ion = brick.place(vector_of(position).as<float>());
      Shifts shifts{brick, {ion, {}}, domain, reach};
      for (Vec shift{}; shifts.next(brick, shift);)
        add_to_nearby_bins(grid, {ion + shift, s}, reach, lists);
    }
  }
  for (const std::vector<Site>& list : lists) {
    ions.insert(ions.end(), list.begin(), list.end());
    while (ions.size() % IonLists::batch != 0) ions.push_back({{far_away, 0, 0}, 0});
    starts.push_back(static_cast<int>(ions.size()));
  }
}

}  // namespace spline

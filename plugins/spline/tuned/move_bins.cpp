#include "plugins/spline/tuned/move_bins.hpp"

#include <algorithm>

namespace spline {
namespace {

float pair_reach(const System& system) {
  double longest = 0;
  for (const Functor& functor : system.pairs) longest = std::max(longest, functor.cutoff);
  return static_cast<float>(1.001 * longest);
}

// With rows two thirds of the cutoff wide, a typical search covers 5 by 5 rows, or about one per
// lane. Finer bins along a row cost a search nothing. There are at most as many bins as electrons.
Vector3<int> move_bin_counts(const Box& domain, float reach, int electrons) {
  const int most = std::clamp(electrons, 1, max_move_bins);
  const auto along = [&](float half, float width, int limit) {
    return static_cast<int>(
        std::clamp(std::round(2 * half / width), 1.0f, static_cast<float>(limit)));
  };
  const auto max_across = static_cast<int>(std::sqrt(most));
  const int y = along(domain.half.y, 0.68f * reach, std::min(max_across, 24));
  const int z = along(domain.half.z, 0.68f * reach, std::min(most / y, 64));
  return {along(domain.half.x, 0.2f * reach, most / (y * z)), y, z};
}

Vec reciprocals(Vec v) { return {1 / v.x, 1 / v.y, 1 / v.z}; }

}  // namespace

MoveBins::MoveBins(const System& system)
    : domain{domain_of(system, 2)},
      reach{pair_reach(system)},
      grid{domain, move_bin_counts(domain, reach, system.up + system.down)},
      width{reciprocals(grid.per_width)},
      per_count{reciprocals(grid.bins.as<float>())},
      periodic{periodic_axes(basis_of(system.lattice.value_or(Lattice{})))} {}

}  // namespace spline

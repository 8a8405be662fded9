#include "plugins/spline/tuned/partition.hpp"

#include <algorithm>

#include "plugins/spline/common/brick.hpp"

namespace spline {
namespace {

// The number of parts that is nearest to `wanted`.
int parts_near(float wanted, int most) {
  return static_cast<int>(std::fmin(std::fmax(std::round(wanted), 1), most));
}

}  // namespace

Partition::Partition(const System& system) : Partition{system, domain_of(system, 2)} {}

// The counts make the tiles nearly cubes.
Partition::Partition(const System& system, const Box& domain)
    : up{system.up},
      electrons{system.up + system.down},
      tiles{static_cast<int>(gh::ceil_div(electrons, tile_size))},
      slabs{parts_near(std::cbrt(static_cast<float>(tiles) * (domain.half.z / domain.half.x) *
                                 (domain.half.z / domain.half.y)),
                       tiles)},
      columns_in_slab{parts_near(std::sqrt(static_cast<float>(tiles) / static_cast<float>(slabs) *
                                           domain.half.y / domain.half.x),
                                 tiles / slabs)},
      grid{domain,
           {partition_bins / (slabs * columns_in_slab), partition_bins / slabs, partition_bins}} {}

// A tile that reaches out of the brick around it must search the walker again for each further
// image. And with a long cutoff, few of the pairs that a cluster evaluates are out of range.
bool masks_pay(const System& system) {
  const Vec sides = 2 * domain_of(system, 2).half;
  const auto electrons = static_cast<float>(system.up + system.down);
  const float tile_width = std::cbrt(tile_size * sides.x * sides.y * sides.z / electrons);
  const double cutoff = std::ranges::max(system.pairs, {}, &Functor::cutoff).cutoff;
  return cutoff + tile_width / 2 <= Brick{system}.inradius() && cutoff <= 1.25 * tile_width;
}

}  // namespace spline

// A uniform grid of bins over the particles' positions.
#pragma once

#include "plugins/spline/common/cell.hpp"

namespace spline {

// The box to bin. It is the brick along periodic axes, and the ions' extent plus `margin` along
// open ones.
Box domain_of(const System& system, float margin);

// Equal bins over a box. Points outside the box go to the outermost bins.
struct Grid {
  Vec corner;
  Vec per_width;
  Vector3<int> bins;

  Grid(const Box& domain, Vector3<int> counts);

  [[nodiscard]] GH_HOST_DEVICE int count() const { return bins.x * bins.y * bins.z; }

  [[nodiscard]] GH_HOST_DEVICE Vector3<int> bin_of(Vec point) const {
    const Vec p = point - corner;
    const Vec last = (bins - Vector3<int>{1, 1, 1}).as<float>();
    return lower(upper({p.x * per_width.x, p.y * per_width.y, p.z * per_width.z}, {}), last)
        .as<int>();
  }
};

}  // namespace spline

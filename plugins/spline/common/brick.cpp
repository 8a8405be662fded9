#include "plugins/spline/common/brick.hpp"

#include <algorithm>

#include "plugins/spline/common/cubics.hpp"

namespace spline {

Brick::Brick(const System& system) : is_open_{!system.lattice} {
  if (system.lattice) {
    const Basis edges = reduced(basis_of(*system.lattice));
    frame_ = frame_of(edges);
    for (int k = 0; k < 3; ++k) edges_[k] = project(frame_, edges[k]);
    edges_[0].y = edges_[0].z = edges_[1].z = 0;
    const int periodic = periodic_axes(edges);
    const Vec64 sides{edges_[0].x, periodic > 1 ? edges_[1].y : far_away,
                      periodic > 2 ? edges_[2].z : far_away};
    per_side_ = {1 / sides.x, periodic > 1 ? 1 / sides.y : 0, periodic > 2 ? 1 / sides.z : 0};
    sides_ = sides.as<float>();
    const double inradius = std::min({sides.x, sides.y, sides.z}) / 2;
    inradius_ = static_cast<float>(inradius);
    is_tight_ = std::ranges::any_of(functors_of(system), [&](const Functor& functor) {
      return functor.cutoff > (1 + 1e-12) * inradius;
    });
  }
  frame32_ = in_float(frame_);
  edges32_ = in_float(edges_);
  per_side32_ = per_side_.as<float>();
}

}  // namespace spline

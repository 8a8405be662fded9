#include "plugins/spline/math/grid.hpp"

namespace spline {

Box domain_of(const System& system, float margin) {
  if (system.lattice) {
    const Basis edges = reduced(basis_of(*system.lattice));
    const Basis frame = frame_of(edges);
    const Vec64 sides{dot(edges[0], frame[0]), dot(edges[1], frame[1]), dot(edges[2], frame[2])};
    return {{}, (0.5 * sides).as<float>()};
  }
  Hull hull;
  for (const Species& species : system.species) {
    for (const Point& ion : species.ions) hull.include(vector_of(ion).as<float>());
  }
  if (hull.low.x > hull.high.x) hull.include({});
  return hull.box().widened({margin, margin, margin});
}

Grid::Grid(const Box& domain, Vector3<int> counts)
    : corner{domain.centre - domain.half}, per_width{0.5f * counts.as<float>()}, bins{counts} {
  per_width = {per_width.x / domain.half.x, per_width.y / domain.half.y,
               per_width.z / domain.half.z};
}

}  // namespace spline

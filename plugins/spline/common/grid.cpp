#include "plugins/spline/common/grid.hpp"

#include "plugins/spline/common/brick.hpp"

namespace spline {

Box domain_of(const System& system, float margin) {
  const Brick brick{system};
  BoundingBox bounds;
  for (const Species& species : system.species) {
    for (const Point& ion : species.ions) bounds.include(brick.place(vector_of(ion).as<float>()));
  }
  if (bounds.low.x > bounds.high.x) bounds.include({});
  Box domain = bounds.box().widened({margin, margin, margin});
  const auto fill_brick = [&](float Vec::* axis, Vec edge) {
    if (edge.*axis == 0) return;
    domain.centre.*axis = 0;
    domain.half.*axis = edge.*axis / 2;
  };
  fill_brick(&Vec::x, brick.edges()[0]);
  fill_brick(&Vec::y, brick.edges()[1]);
  fill_brick(&Vec::z, brick.edges()[2]);
  return domain;
}

Grid::Grid(const Box& domain, Vector3<int> counts)
    : corner{domain.centre - domain.half}, per_width{0.5f * counts.as<float>()}, bins{counts} {
  per_width = {per_width.x / domain.half.x, per_width.y / domain.half.y,
               per_width.z / domain.half.z};
}

}  // namespace spline

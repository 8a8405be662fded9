// One walker on the CPU, with the float32 arithmetic of the tuned kernels. It visits every pair of
// electrons.
#pragma once

#include <utility>

#include "plugins/spline/common/ion_lists.hpp"
#include "plugins/spline/operation/operations.hpp"

namespace spline::host {

struct Model {
  explicit Model(const Ensemble& op)
      : brick{op.system}, tables{functors_of(op.system)}, ions{op.system} {}

  Brick brick;
  Tables tables;
  IonListStore ions;
};

// Points and gradients are in the brick's axes.
class Walker {
 public:
  Walker(const Ensemble& op, const Model& model, const float* electrons, std::size_t w)
      : placed(op.n), op_{op}, model_{model} {
    for (std::size_t i = 0; i < op.n; ++i) {
      placed[i] = model.brick.place(load(electrons, w * op.n + i));
    }
  }

  // Calls visit(functor, pair) for electron i's partners, and for some that are out of range.
  template <class Visit>
  void for_each_pair(std::size_t i, Vec point, const Visit& visit) const {
    for (std::size_t j = 0; j < op_.n && op_.body != Body::one; ++j) {
      if (j != i) visit(spin_of(i) + spin_of(j), Pair{model_.brick.nearest(point - placed[j])});
    }
    if (op_.body == Body::two) return;
    model_.ions.view().for_each_near(
        point, [&](int species, Vec d) { visit(first_species + species, Pair{d}); });
  }

  [[nodiscard]] Field field(std::size_t i, Vec point) const {
    Field sum;
    for_each_pair(i, point, [&](int functor, const Pair& pair) {
      sum.add(model_.tables.knots[functor], model_.tables.cubics.data(), pair);
    });
    return sum;
  }

  // The change of U, and F at the new position in the caller's axes.
  [[nodiscard]] std::array<float, 4> ratio_grad(std::size_t i, Vec to) const {
    const Field after = field(i, to);
    const auto [x, y, z] = model_.brick.from_brick_axes(after.gradient);
    return {after.value - field(i, placed[i]).value, x, y, z};
  }

  std::vector<Vec> placed;

 private:
  [[nodiscard]] int spin_of(std::size_t i) const { return std::cmp_less(i, op_.system.up) ? 0 : 1; }

  const Ensemble& op_;
  const Model& model_;
};

}  // namespace spline::host

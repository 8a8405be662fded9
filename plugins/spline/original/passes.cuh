// The original's data on the device, and the launches that a kernel needs: one for each functor.
#pragma once

#include "plugins/spline/common/clear.cuh"
#include "plugins/spline/operation/operations.hpp"
#include "plugins/spline/original/pair.cuh"

namespace spline::original {

inline Spline upload_spline(gh::Setup& setup, const Functor& functor) {
  const std::vector<double> c = coefficients_of(functor);
  const auto parameters = static_cast<int>(functor.parameters.size());
  return {setup.upload(std::vector<float>(c.begin(), c.end())), parameters,
          static_cast<float>(functor.cutoff),
          static_cast<float>((parameters + 1) / functor.cutoff)};
}

template <class Float>
Float* const* upload_pointers(gh::Setup& setup, const Ensemble& op, Float* electrons) {
  std::vector<Float*> pointers;
  for (std::size_t w = 0; w < op.walkers; ++w) pointers.push_back(electrons + 3 * w * op.n);
  return setup.upload(pointers);
}

class Passes {
 public:
  Passes(gh::Setup& setup, const Ensemble& op, const float* const* walkers)
      : spins_{{{walkers, nullptr, 0, op.system.up},
                {walkers, nullptr, op.system.up, static_cast<int>(op.n)}}} {
    for (const Functor& functor : functors_of(op.system))
      splines_.push_back(upload_spline(setup, functor));
    for (const Species& species : op.system.species) {
      std::vector<float> xyz;
      for (const Point& ion : species.ions) xyz.insert(xyz.end(), ion.begin(), ion.end());
      ions_.push_back({nullptr, setup.upload(xyz), 0, static_cast<int>(species.ions.size())});
    }
    if (!op.system.lattice) return;
    const Basis given = basis_of(*op.system.lattice);
    const Basis edges = reduced(given);
    const double extent = norm(given[0]) + norm(given[1]) + norm(given[2]);
    cell_ = {Images::searched,          in_float(edges),
             in_float(duals_of(edges)), edges,
             duals_of(edges),           static_cast<float>(extent * extent)};
    inscribed_radius_ = static_cast<float>(inscribed_radius(edges));
  }

  Passes(gh::Setup& setup, const Ensemble& op)
      : Passes{setup, op, upload_pointers(setup, op, setup[op.electrons])} {}

  [[nodiscard]] bool is_periodic() const { return cell_.images != Images::none; }
  [[nodiscard]] bool needs_search(const Spline& spline) const {
    return spline.cutoff > inscribed_radius_;
  }

  [[nodiscard]] Pass two_body(int owner_spin, int partner_spin) const {
    return {cell_, splines_[owner_spin + partner_spin], spins_[owner_spin], spins_[partner_spin]};
  }

  [[nodiscard]] Pass one_body(std::size_t species) const {
    const Particles electrons{spins_[0].walkers, nullptr, 0, spins_[1].last};
    return {cell_, splines_[first_species + species], electrons, ions_[species]};
  }

  // Every pass of the factor whose owners are electrons, with the number of its functor.
  [[nodiscard]] std::vector<std::pair<Pass, int>> all(Body body) const {
    std::vector<std::pair<Pass, int>> passes;
    for (int k = 0; k < 4 && body == Body::two; ++k) {
      passes.emplace_back(two_body(k / 2, k % 2), k / 2 + k % 2);
    }
    for (std::size_t s = 0; s < ions_.size() && body == Body::one; ++s) {
      passes.emplace_back(one_body(s), s);
    }
    return passes;
  }

  // Returns the pass with rounding instead of the 27-image search, if the cutoff is small enough
  // for that.
  [[nodiscard]] Pass rounding(Pass pass) const {
    if (is_periodic() && !needs_search(pass.spline)) pass.cell.images = Images::rounded;
    return pass;
  }

 private:
  Cell cell_;
  float inscribed_radius_ = INFINITY;
  std::array<Particles, 2> spins_;
  std::vector<Particles> ions_;
  std::vector<Spline> splines_;
};

}  // namespace spline::original

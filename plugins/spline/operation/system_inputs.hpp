// The system as constant input buffers, for variants that other plugins add.
#pragma once

#include "gpuharness/inputs.hpp"
#include "gpuharness/problem.hpp"
#include "plugins/spline/common/cubics.hpp"

namespace spline {

struct FunctorInput {
  FunctorInput() = default;
  FunctorInput(gh::Problem& p, const std::vector<Functor>& functors);
  void fill(const std::vector<Functor>& functors, const gh::Inputs& in) const;

  gh::Input<double> rows;  // n, cutoff, cusp, then the n parameters and zeros
};

struct SystemInputs {
  SystemInputs(gh::Problem& p, const System& system);
  void fill(const System& system, const gh::Inputs& in) const;

  gh::Input<double> lattice;
  gh::Input<int> spins;
  FunctorInput functors;
  gh::Input<double> ions;
};

}  // namespace spline

// The three-phase sampler.
#pragma once

#include <span>

#include "references/hmc/leapfrog.hpp"

namespace references::hmc {

// The outputs of a chain, from the reference or from a variant.
struct ChainRecord {
  std::vector<TraceRow> trace;
  std::vector<Reals> draws;        // beta, sigma and rho after each iteration
  std::vector<Reals> alpha_draws;  // from each Gibbs step
  std::vector<Reals> alpha_rates;  // the rates that they were drawn with
};

Reals scalars_of(const Point& point);

// Iterations count from 0, through all three phases.
bool has_gibbs_step(const ChainPlan& plan, std::size_t iteration);

// The step size of the iteration that follows those in `past`.
double next_step_size(const ChainPlan& plan, std::span<const TraceRow> past);

ChainRecord run_chain(const Data& data, Point position, Reals alpha, const Point& mass,
                      const ChainPlan& plan);

}  // namespace references::hmc

// The conditions that a chain must satisfy, whatever arithmetic and random numbers produced it.
// Each check throws runtime_error with the cause if it fails. A statistical check returns its worst
// score.
#pragma once

#include "references/hmc/chain.hpp"
#include "references/list.hpp"

namespace references::hmc {

// Borrows a ChainRecord, or a variant's outputs of the same meaning.
struct ChainView {
  ChainView(const ChainRecord& record)
      : ChainView{record.trace, record.draws, record.alpha_draws, record.alpha_rates} {}
  ChainView(std::span<const TraceRow> rows, List<Reals> scalars, List<Reals> alphas,
            List<Reals> rates)
      : trace{rows},
        draws{std::move(scalars)},
        alpha_draws{std::move(alphas)},
        alpha_rates{std::move(rates)} {}

  std::span<const TraceRow> trace;
  List<Reals> draws;
  List<Reals> alpha_draws;
  List<Reals> alpha_rates;
};

// These hold from the first iteration.

// Step sizes and counts follow the plan, the scalars move exactly when they should, and rho is in
// range.
void check_bookkeeping(const ChainView& chain, const ChainPlan& plan, const Point& start,
                       const Point& mass);

// The number of accepted proposals matches their changes of H, and is not zero.
double check_acceptance(const ChainView& chain);

// The Gibbs draws have the mean shape / rate and the variance shape / rate^2.
double check_gibbs_draws(const ChainView& chain, const Data& data);

// The longest run of rejected proposals in the sampling phase.
std::size_t longest_stall(const ChainView& chain, const ChainPlan& plan);

// These hold at equilibrium, and need a sample of at least this many iterations.
inline constexpr std::size_t min_iterations_for_statistics = 400;
inline constexpr std::size_t min_map_samples = 40;  // samples that were added to the maps

// The mean of exp(-delta H) is 1. Once H changes by more than 2, that mean depends on events too
// rare to be seen. So a bounded form of the same balance is always tested: H falls as often as a
// rise of H is accepted.
double check_energy_balance(const ChainView& chain, const ChainPlan& plan);

// Parameter recovery, for data that were simulated from `truth`: each true scalar must be a
// plausible draw from its posterior.
double check_recovery(const ChainView& chain, const ChainPlan& plan, const Point& truth);

// The maps' RMS error against the true maps must be 0.5 to 2 posterior standard deviations. Returns
// that error.
double check_maps(const Reals& mean, const Reals& variance, const Reals& truth);

// For an empty mask: each scalar has its prior's mean and variance.
double check_priors(const ChainView& chain, const ChainPlan& plan, const Data& data);

}  // namespace references::hmc

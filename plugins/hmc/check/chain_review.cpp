// Checks a chain. Its last state is compared with the reference, and the rest is tested
// statistically.
#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "plugins/hmc/check/expectations.hpp"
#include "plugins/hmc/check/reference_inputs.hpp"
#include "references/hmc/chain_checks.hpp"
#include "references/hmc/convergence.hpp"

namespace hmc {
namespace {

template <class T>
references::List<ref::Reals> rows_of(std::span<const T> values, std::size_t columns) {
  const auto row = [values, columns](std::size_t i) {
    const std::span<const T> items = values.subspan(i * columns, columns);
    return ref::Reals(items.begin(), items.end());
  };
  return {values.size() / columns, row};
}

std::vector<ref::TraceRow> trace_of(const Chain& op, const gh::Review& result) {
  std::vector<ref::TraceRow> trace;
  trace.reserve(op.plan.total());
  for (std::span row = result[op.trace]; !row.empty(); row = row.subspan(5)) {
    trace.push_back({row[0], row[1], row[2], row[3], row[4]});
  }
  return trace;
}

// A review cannot know how a variant computes its eigenvalues, so the tolerance includes both
// spreads.
double tolerance_at(const ref::Spread& spread, std::size_t i) {
  return ref::tolerance_in_spreads * (spread.arithmetic + spread.eigenvalues) +
         gh::roundings<float>(4) * std::abs(spread.values[i]);
}

void require_close(const char* what, std::span<const double> values, const ref::Spread& spread) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::abs(values[i] - spread.values[i]) <= tolerance_at(spread, i)) continue;
    throw std::runtime_error{
        fmt::format("at the last state, {} is {:.9g}, not {:.9g} within {:.3g}", what, values[i],
                    spread.values[i], tolerance_at(spread, i))};
  }
}

// Samuelson's inequality: none of n values lies further from their mean than (n - 1) / sqrt(n)
// standard deviations. For one or two values, each lies exactly that far.
void check_last_sample(const Chain& op, const gh::Review& result, const ref::Spread& last) {
  const double n = op.plan.map_samples();
  for (std::size_t i = 0; i < op.mean.count; ++i) {
    const double mean = result[op.mean][i];
    const double variance = result[op.variance][i];
    const double reach = (n - 1) * std::sqrt(variance / n);
    const double excess = std::abs(last.values[i] - mean) - reach;
    const double tolerance =
        tolerance_at(last, i) + gh::roundings<float>(4) * (std::abs(mean) + reach);
    if ((n > 2 ? excess : std::abs(excess)) <= tolerance) continue;
    throw std::runtime_error{
        fmt::format("element {} of the maps has the mean {:.7g} and the variance {:.3g}, which is "
                    "impossible for {} samples whose last is {:.7g}",
                    i, mean, variance, n, last.values[i])};
  }
}

void check_last_state(const Chain& op, const gh::Review& result, const ref::Data& data,
                      const ref::ChainView& record) {
  const ref::Position at{result[op.last_gamma], scalars_as_point(op.sizes, record.draws.back())};
  const bool ends_with_gibbs_step = op.plan.iterations % 5 == 0;
  const std::size_t earlier = record.alpha_draws.size() - (ends_with_gibbs_step ? 1 : 0);
  const ref::Reals alpha =
      earlier == 0 ? positive(result[op.alpha], "alpha") : record.alpha_draws[earlier - 1];

  ref::Posterior posterior{data};
  const auto compute = [&](ref::Noise& noise) {
    const ref::Evaluation& here = posterior.evaluate(at, alpha, noise);
    // The log posterior is included to widen the spread, because a variant may compute the
    // likelihood by subtracting the prior from it.
    return ref::results_of(
        ref::Reals{here.log_likelihood, here.log_posterior},
        ref::alpha_conditionals(data, here.expected).rate,
        ref::coefficient_maps(at.beta, at.sigma, here.fields.values, op.plan.differences));
  };
  const std::vector<ref::Spread> spreads = ref::spreads_of(compute, data.sites());
  require_close("the log likelihood", {&record.trace.back().log_likelihood, 1}, spreads[0]);
  if (ends_with_gibbs_step) require_close("a Gibbs rate", record.alpha_rates.back(), spreads[1]);
  check_last_sample(op, result, spreads[2]);
}

// Rounds a statistic to three decimals, because the rest is sampling noise.
void report_rounded(const gh::Review& result, const std::string& name, double value) {
  result.metric(name.c_str(), std::round(1000 * value) / 1000);
}

void check_equilibrium(const Chain& op, const gh::Review& result, const ref::Data& data,
                       const ref::ChainView& record, const ref::ChainPlan& plan) {
  report_rounded(result, "energy_score", ref::check_energy_balance(record, plan));
  if (data.mask.empty())
    report_rounded(result, "prior_score", ref::check_priors(record, plan, data));
  if (!op.has_truth) return;
  const ref::Point truth =
      scalars_as_point(op.sizes, finite(result[op.true_scalars], "true_scalars"));
  report_rounded(result, "recovery_score", ref::check_recovery(record, plan, truth));
  if (op.plan.map_samples() < ref::min_map_samples) return;
  report_rounded(
      result, "map_score",
      ref::check_maps(finite(result[op.mean], "mean"), finite(result[op.variance], "variance"),
                      finite(result[op.true_maps], "true_maps")));
}

// These describe the posterior and the chain's length more than the variant, so they fail nothing.
// Only the size of sigma has a meaning.
void report_convergence(const Chain& op, const gh::Review& result) {
  if (op.plan.iterations < 10) return;
  const std::size_t columns = op.sizes.scalars();
  const auto sample = result[op.draws].subspan(op.plan.first_sample() * columns);
  std::size_t column = 0;
  for (const auto& [name, count] :
       {std::pair<std::string_view, unsigned>{"beta", op.sizes.covariates},
        {"sigma", op.sizes.fields},
        {"rho", op.sizes.fields}}) {
    for (unsigned k = 1; k <= count; ++k, ++column) {
      ref::Reals series;
      for (std::size_t i = column; i < sample.size(); i += columns)
        series.push_back(name == "sigma" ? std::abs(sample[i]) : sample[i]);
      report_rounded(result, fmt::format("r_hat_{}_{}", name, k), ref::split_r_hat(series));
      result.metric(fmt::format("ess_{}_{}", name, k).c_str(),
                    std::round(ref::effective_sample_size(series)));
    }
  }
}

}  // namespace

void expect(const Chain& op, gh::Reference& reference) {
  const ref::Data data = data_of(op, reference);
  position_of(resolve(op.at, reference));
  positive(reference[op.alpha], "alpha");
  positive(reference[op.mass], "mass");

  // The chain may take rho anywhere in its range.
  const ref::Covariance covariance{data.grid};
  ref::Noise none;
  for (const double rho : {rho_min, rho_max}) {
    refusing_bad_grids([&] { return covariance.roots(rho, none); });
  }

  for (const Results output : {op.draws, op.alpha_draws, op.mean, op.variance, op.last_gamma}) {
    reference.statistical(output);
  }
  reference.statistical(op.alpha_rates);
  reference.statistical(op.trace);
  reference.estimated(op.trace);
  reference.expect(op.trace, 0, op.plan.epsilon, 0);
}

void review(const Chain& op, gh::Review& result) {
  const ref::Data data = data_of(op, result);
  const std::vector<ref::TraceRow> trace = trace_of(op, result);
  const ref::ChainView record{trace, rows_of(result[op.draws], op.sizes.scalars()),
                              rows_of(result[op.alpha_draws], op.sizes.publications),
                              rows_of(result[op.alpha_rates], op.sizes.publications)};
  const ref::ChainPlan plan{op.plan.warm_up, op.plan.burn_in, op.plan.iterations,
                            op.plan.steps,   op.plan.epsilon, 0};
  double steps = 0;
  double accepted = 0;
  for (const ref::TraceRow& row : record.trace) {
    steps += row.steps;
    accepted += row.accepted;
  }
  result.metric("leapfrog_steps", steps);
  report_rounded(result, "acceptance", accepted / op.plan.total());
  report_convergence(op, result);

  ref::check_bookkeeping(record, plan, scalars_of(resolve(op.at, result)),
                         scalars_as_point(op.sizes, positive(result[op.mass], "mass")));
  ref::check_acceptance(record);
  report_rounded(result, "gibbs_score", ref::check_gibbs_draws(record, data));
  check_last_state(op, result, data, record);
  if (plan.iterations < ref::min_iterations_for_statistics) return;

  const std::size_t stall = ref::longest_stall(record, plan);
  result.metric("longest_stall", static_cast<double>(stall));
  try {
    check_equilibrium(op, result, data, record, plan);
  } catch (const std::runtime_error& error) {
    if (stall < plan.iterations / 10) throw;
    throw std::runtime_error{
        fmt::format("{}; the chain rejected every proposal for {} of its {} iterations, so the "
                    "step size {:.3g} is too large, or the forces are wrong",
                    error.what(), stall, plan.iterations, record.trace.back().epsilon)};
  }
}

}  // namespace hmc

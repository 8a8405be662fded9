#include "references/hmc/chain_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <stdexcept>
#include <string>

#include "references/hmc/scores.hpp"

namespace references::hmc {
namespace {

Reals sample_of(const ChainView& chain, const ChainPlan& plan, std::size_t scalar) {
  Reals sample(plan.iterations);
  const std::size_t first = chain.draws.size() - sample.size();
  for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = chain.draws[first + i][scalar];
  return sample;
}

std::string scalar_name(std::size_t scalar, std::size_t covariates, std::size_t fields) {
  if (scalar < covariates) return fmt::format("beta[{}]", scalar);
  scalar -= covariates;
  return fmt::format("{}[{}]", scalar < fields ? "sigma" : "rho", scalar % fields);
}

// The posteriors of sigma and rho are skewed, and a short chain misses their long tails. So they
// are compared on scales on which they are nearly normal: log |sigma|, since the data do not
// determine its sign, and the probit of rho's prior.
struct Scale {
  const char* name;
  double (*of)(double);
};

Scale normal_scale(const std::string& scalar) {
  if (scalar.starts_with("beta")) return {"", [](double beta) { return beta; }};
  if (scalar.starts_with("sigma")) {
    return {"the logarithm of ", [](double sigma) { return std::log(std::abs(sigma)); }};
  }
  return {"the probit of ", [](double rho) {
            const double share = (rho - min_rho) / (max_rho - min_rho);
            return quantile(boost::math::normal{},
                            std::clamp(share, float_round_off, 1 - float_round_off));
          }};
}

// A drift moves a scalar by a normal number with standard deviation epsilon / sqrt(mass), and
// float32 loses a move of less than half an ulp. This bounds the probability that every scalar's
// move is lost.
double chance_of_no_move(const Reals& scalars, const Reals& masses, double epsilon) {
  double chance = 1;
  for (std::size_t j = 0; j < scalars.size(); ++j) {
    const double half_ulp = float_round_off * std::abs(scalars[j]);
    chance *= std::min(half_ulp * std::sqrt(masses[j]) / epsilon, 1.0);
  }
  return chance;
}

const char* bookkeeping_fault(const ChainView& chain, const ChainPlan& plan, const Point& start,
                              const Point& mass, std::size_t i) {
  const TraceRow& row = chain.trace[i];
  const Reals scalars = chain.draws[i];
  const bool has_moved = scalars != (i == 0 ? scalars_of(start) : chain.draws[i - 1]);
  const bool may_move = row.accepted == 1 && i >= plan.warm_up;
  const auto [low, high] = std::ranges::minmax(std::span{scalars}.last(start.rho.size()));
  // A mean of step sizes may be added up in any order.
  if (std::abs(row.epsilon / next_step_size(plan, chain.trace.first(i)) - 1) > 1e-9) {
    return "the step size does not follow the rule of adaptation";
  }
  if (i < plan.warm_up + plan.burn_in && row.steps != static_cast<double>(plan.steps)) {
    return "the number of steps is not the plan's";
  }
  if (row.accepted != 1 && (row.accepted != 0 || row.delta_h <= 0)) {
    return "a proposal that lowered H was not accepted";
  }
  if (has_moved && !may_move) return "the scalars moved in the warm-up or after a rejection";
  if (may_move && !has_moved && chance_of_no_move(scalars, scalars_of(mass), row.epsilon) < 1e-12) {
    return "an accepted proposal left the scalars where they were";
  }
  if (low < min_rho - float_round_off || high > max_rho) return "rho is out of range";
  return nullptr;
}

}  // namespace

void check_bookkeeping(const ChainView& chain, const ChainPlan& plan, const Point& start,
                       const Point& mass) {
  Reals drawn_steps;
  drawn_steps.reserve(plan.iterations);
  for (std::size_t i = 0; i < plan.total(); ++i) {
    if (const char* fault = bookkeeping_fault(chain, plan, start, mass, i)) {
      throw std::runtime_error{fmt::format("in iteration {}, {}", i, fault)};
    }
    if (i >= plan.warm_up + plan.burn_in) drawn_steps.push_back(chain.trace[i].steps);
  }
  const auto steps = static_cast<double>(plan.steps);
  require_near("the mean number of steps", mean_of(drawn_steps), steps,
               std::sqrt(steps / static_cast<double>(plan.iterations)));
}

double check_acceptance(const ChainView& chain) {
  double accepted = 0;
  double expected = 0;
  double variance = 1;  // so that the normal approximation is safe for a short chain
  for (const TraceRow& row : chain.trace) {
    const double chance = std::min(std::exp(-row.delta_h), 1.0);
    accepted += row.accepted;
    expected += chance;
    variance += chance * (1 - chance);
  }
  if (accepted == 0) {
    throw std::runtime_error{
        "no proposal was accepted: the forces are wrong, or epsilon too large"};
  }
  return require_near("the number of accepted proposals", accepted, expected, std::sqrt(variance));
}

double check_gibbs_draws(const ChainView& chain, const Data& data) {
  const Reals shape = alpha_conditionals(data, Reals(data.studies())).shape;
  double sum = 0;
  double squares = 0;
  for (std::size_t step = 0; step < chain.alpha_draws.size(); ++step) {
    const Reals alphas = chain.alpha_draws[step];
    const Reals rates = chain.alpha_rates[step];
    for (std::size_t p = 0; p < shape.size(); ++p) {
      const double unit_rate = alphas[p] * rates[p];
      const double score = (unit_rate - shape[p]) / std::sqrt(shape[p]);
      sum += score;
      squares += score * score;
    }
  }
  if (chain.alpha_draws.empty()) return 0;
  // The square of a score has the variance 2 + 6 / shape. It also has a long tail, for which the
  // last term allows when there are few draws.
  const auto count = static_cast<double>(chain.alpha_draws.size() * shape.size());
  const double square_error = std::sqrt((2 + 6 / effect_precision) / count) + 3 / count;
  return std::max(require_near("the mean of the standardised Gibbs draws", sum / count, 0,
                               1 / std::sqrt(count)),
                  require_near("the variance of the standardised Gibbs draws", squares / count, 1,
                               square_error));
}

std::size_t longest_stall(const ChainView& chain, const ChainPlan& plan) {
  std::size_t longest = 0;
  std::size_t stall = 0;
  for (const TraceRow& row : chain.trace.last(plan.iterations)) {
    stall = row.accepted == 0 ? stall + 1 : 0;
    longest = std::max(longest, stall);
  }
  return longest;
}

double check_energy_balance(const ChainView& chain, const ChainPlan& plan) {
  Reals weights;
  Reals balance;
  weights.reserve(plan.iterations);
  balance.reserve(plan.iterations);
  for (const TraceRow& row : chain.trace.last(plan.iterations)) {
    weights.push_back(std::exp(-row.delta_h));
    if (row.delta_h < 0) {
      balance.push_back(-1);
    } else {
      balance.push_back(row.delta_h == 0 ? 0 : weights.back());
    }
  }
  const double score =
      require_mean("the rate of accepted rises of H minus that of its falls", balance, 0);
  if (std::ranges::min(weights) < std::exp(-2)) return score;
  return std::max(score, require_mean("the mean of exp(-delta H)", weights, 1));
}

double check_recovery(const ChainView& chain, const ChainPlan& plan, const Point& truth) {
  const Reals wanted = scalars_of(truth);
  double worst = 0;
  for (std::size_t j = 0; j < wanted.size(); ++j) {
    const std::string name = scalar_name(j, truth.beta.size(), truth.rho.size());
    const Scale scale = normal_scale(name);
    Reals sample = sample_of(chain, plan, j);
    for (double& value : sample) value = scale.of(value);
    worst = std::max(worst, require_typical("the posterior mean of " + (scale.name + name), sample,
                                            scale.of(wanted[j])));
  }
  return worst;
}

double check_maps(const Reals& mean, const Reals& variance, const Reals& truth) {
  Reals squares(truth.size());
  for (std::size_t i = 0; i < truth.size(); ++i) {
    squares[i] = std::pow(mean[i] - truth[i], 2) / variance[i];
  }
  const double score = std::sqrt(mean_of(squares));
  if (score >= 0.5 && score <= 2) return score;
  throw std::runtime_error{fmt::format(
      "the maps' RMS error is {:.3g} posterior standard deviations, and must be from 0.5 to 2",
      score)};
}

double check_priors(const ChainView& chain, const ChainPlan& plan, const Data& data) {
  double worst = 0;
  for (std::size_t j = 0; j < data.covariates + 2 * data.fields; ++j) {
    const std::string name = scalar_name(j, data.covariates, data.fields);
    const bool is_rho = name.starts_with("rho");
    const double mean = is_rho ? (min_rho + max_rho) / 2 : 0;
    const double variance = is_rho ? std::pow(max_rho - min_rho, 2) / 12 : 1 / prior_precision;
    const Reals sample = sample_of(chain, plan, j);
    worst = std::max({worst, require_mean("without data, the mean of " + name, sample, mean),
                      require_mean("without data, the variance of " + name,
                                   squares_about(sample, mean), variance)});
  }
  return worst;
}

}  // namespace references::hmc

#include "references/hmc/chain.hpp"

#include <boost/random/gamma_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <cmath>

namespace references::hmc {
namespace {

using Generator = boost::random::mt19937_64;

double column_mean(std::span<const TraceRow> rows, double TraceRow::* column) {
  double sum = 0;
  for (const TraceRow& row : rows) sum += row.*column;
  return sum / static_cast<double>(rows.size());
}

double adapted(std::span<const TraceRow> window, double highest_acceptance, double change) {
  const double acceptance = column_mean(window, &TraceRow::accepted);
  const double epsilon = window.back().epsilon;
  if (acceptance < 0.55) return epsilon * (1 - change);
  return acceptance > highest_acceptance ? epsilon * (1 + change) : epsilon;
}

Reals draw_momenta(Reals masses, Generator& generator) {
  for (double& value : masses)
    value = boost::random::normal_distribution{0.0, std::sqrt(value)}(generator);
  return masses;
}

std::size_t draw_steps(const ChainPlan& plan, std::size_t iteration, Generator& generator) {
  if (iteration < plan.warm_up + plan.burn_in || plan.steps == 1) return plan.steps;
  return 1 + boost::random::poisson_distribution<>{static_cast<double>(plan.steps - 1)}(generator);
}

}  // namespace

Reals scalars_of(const Point& point) {
  Reals scalars = point.beta;
  for (const double sigma : point.sigma) scalars.push_back(sigma);
  for (const double rho : point.rho) scalars.push_back(rho);
  return scalars;
}

bool has_gibbs_step(const ChainPlan& plan, std::size_t iteration) {
  if (iteration < plan.warm_up) return false;
  const std::size_t number = iteration - plan.warm_up + 1;
  return (number > plan.burn_in ? number - plan.burn_in : number) % 5 == 0;
}

double next_step_size(const ChainPlan& plan, std::span<const TraceRow> past) {
  if (past.empty() || past.size() == plan.warm_up) return plan.epsilon;
  if (past.size() < plan.warm_up) {
    return past.size() % 5 == 0 ? adapted(past.last(5), 0.75, 0.1) : past.back().epsilon;
  }
  const std::size_t done = past.size() - plan.warm_up;
  if (done < plan.burn_in && done > 50 && done % 5 == 0) return adapted(past.last(50), 0.8, 0.05);
  if (done != plan.burn_in) return past.back().epsilon;
  const std::size_t unsettled = plan.burn_in > 500 ? 499 : plan.burn_in / 2;
  return column_mean(past.last(plan.burn_in - unsettled), &TraceRow::epsilon);
}

ChainRecord run_chain(const Data& data, Point position, Reals alpha, const Point& mass,
                      const ChainPlan& plan) {
  Generator generator{plan.seed};
  Posterior posterior{data};
  Noise none;
  ChainRecord record;
  for (std::size_t iteration = 0; iteration < plan.total(); ++iteration) {
    const Leapfrog leapfrog{draw_steps(plan, iteration, generator),
                            next_step_size(plan, record.trace), iteration >= plan.warm_up};
    Phase phase{position,
                {draw_momenta(Reals(position.gamma.size(), 1), generator),
                 draw_momenta(mass.beta, generator), draw_momenta(mass.sigma, generator),
                 draw_momenta(mass.rho, generator)}};
    const double delta_h = run_trajectory(posterior, phase, alpha, mass, leapfrog, none).delta_h[0];
    const bool is_accepted = boost::random::uniform_01{}(generator) < std::exp(-delta_h);
    if (is_accepted) position = phase.position;

    const Evaluation& here = posterior.evaluate(position, alpha, none);
    record.trace.push_back({leapfrog.epsilon, static_cast<double>(leapfrog.steps),
                            std::isnan(delta_h) ? INFINITY : delta_h, is_accepted ? 1.0 : 0.0,
                            here.log_likelihood});
    record.draws.push_back(scalars_of(position));
    if (!has_gibbs_step(plan, iteration)) continue;

    const auto [shape, rate] = alpha_conditionals(data, here.expected);
    for (std::size_t p = 0; p < alpha.size(); ++p) {
      alpha[p] = boost::random::gamma_distribution{shape[p], 1 / rate[p]}(generator);
    }
    record.alpha_draws.push_back(alpha);
    record.alpha_rates.push_back(rate);
  }
  return record;
}

}  // namespace references::hmc

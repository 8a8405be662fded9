#include "references/hmc/leapfrog.hpp"

#include <cmath>

#include "gpuharness/parallel.hpp"

namespace references::hmc {
namespace {

constexpr std::array scalar_blocks{&Point::beta, &Point::sigma, &Point::rho};

double kinetic_energy(const Point& momentum, const Point& mass) {
  double twice = sum_of_squares(momentum.gamma);
  for (const auto block : scalar_blocks) {
    for (std::size_t j = 0; j < (mass.*block).size(); ++j) {
      twice += std::pow((momentum.*block)[j], 2) / (mass.*block)[j];
    }
  }
  return twice / 2;
}

// to += time * rate, divided by the mass if there is one.
void advance(Point& to, double time, const Point& rate, const Point* mass, bool moves_scalars,
             Noise& noise) {
  gh::parallel_for(to.gamma.size(), [&](std::size_t i) { to.gamma[i] += time * rate.gamma[i]; });
  noise.add_rounding(to.gamma, 1);
  if (!moves_scalars) return;
  for (const auto block : scalar_blocks) {
    for (std::size_t j = 0; j < (to.*block).size(); ++j) {
      (to.*block)[j] += time * (rate.*block)[j] / (mass ? (mass->*block)[j] : 1);
    }
    noise.add_rounding(to.*block, 2);
  }
}

// A trajectory that needs more reflections than this in one drift has diverged.
constexpr std::size_t max_reflections = 1000;

std::size_t reflect(double& rho, double& momentum) {
  std::size_t count = 0;
  for (; rho < min_rho || rho > max_rho; ++count) {
    rho = count == max_reflections ? NAN : 2 * (rho < min_rho ? min_rho : max_rho) - rho;
    momentum = -momentum;
  }
  return count;
}

void prepend(Reals& list, const Reals& values) {
  list.insert(list.begin(), values.begin(), values.end());
}

}  // namespace

TrajectoryResult run_trajectory(Posterior& posterior, Phase& phase, const Reals& alpha,
                                const Point& mass, const Leapfrog& leapfrog, Noise& noise) {
  auto& [position, momentum] = phase;
  const auto [steps, epsilon, moves_scalars] = leapfrog;
  // The state may be kept as a spectrum, which costs a transform each way.
  const double round_trip = std::sqrt(2 * transform_depth(posterior.data().grid));
  noise.add_rounding_and_bias(position.gamma, round_trip);
  noise.add_rounding_and_bias(momentum.gamma, round_trip);

  TrajectoryResult trajectory;
  Point gradient;
  const auto evaluate = [&] {
    const double log_posterior = posterior.evaluate(phase.position, alpha, noise).log_posterior;
    posterior.differentiate(phase.position, noise, gradient);
    return log_posterior;
  };
  const double start = kinetic_energy(momentum, mass) - evaluate();

  for (std::size_t step = 0; step < steps; ++step) {
    advance(momentum, epsilon / 2, gradient, nullptr, moves_scalars, noise);
    advance(position, epsilon, momentum, &mass, moves_scalars, noise);
    for (std::size_t k = 0; k < position.rho.size(); ++k) {
      trajectory.reflections += reflect(position.rho[k], momentum.rho[k]);
    }
    const double log_posterior = evaluate();
    advance(momentum, epsilon / 2, gradient, nullptr, moves_scalars, noise);

    prepend(trajectory.delta_h, {kinetic_energy(momentum, mass) - log_posterior - start});
    for (const auto block : scalar_blocks) {
      prepend(trajectory.scalars.position.*block, position.*block);
      prepend(trajectory.scalars.momentum.*block, momentum.*block);
    }
  }
  return trajectory;
}

}  // namespace references::hmc

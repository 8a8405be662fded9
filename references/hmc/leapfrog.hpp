// Hamiltonian dynamics.
#pragma once

#include "references/hmc/posterior.hpp"

namespace references::hmc {

struct Phase {
  Point position;
  Point momentum;
};

struct Leapfrog {
  std::size_t steps;  // the number of drifts
  double epsilon;
  bool moves_scalars = true;
};

// Each list has the last step first.
struct TrajectoryResult {
  Reals delta_h;  // H after each step, minus H at the start
  Phase scalars;  // beta, sigma, rho and their momenta after each step
  std::size_t reflections = 0;
};

// Runs a trajectory, and leaves its end state in `phase`.
TrajectoryResult run_trajectory(Posterior& posterior, Phase& phase, const Reals& alpha,
                                const Point& mass, const Leapfrog& leapfrog, Noise& noise);

}  // namespace references::hmc

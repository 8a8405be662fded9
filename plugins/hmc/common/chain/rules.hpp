// The sampler's decisions. `original` makes them on the host, and `cufft` and `tuned` on the GPU.
#pragma once

#include <cstdio>

#include "plugins/hmc/common/chain/draws.hpp"
#include "plugins/hmc/common/point_functors.hpp"
#include "plugins/hmc/operation/chain_plan.hpp"

namespace hmc {

inline unsigned steps_at(const ChainPlan& plan, DrawKey key) {
  if (key.iteration < plan.first_sample()) return plan.steps;
  return 1 + Draws{key, Purpose::steps}.poisson(plan.steps - 1);
}

// The step size of iteration i, adapted from the trace of the earlier iterations.
GH_HOST_DEVICE inline double step_size_at(const ChainPlan& plan, const TraceRow* trace,
                                          unsigned i) {
  if (i == 0 || i == plan.warm_up) return plan.epsilon;
  if (i == plan.first_sample()) {
    const unsigned first = plan.warm_up + (plan.burn_in > 500 ? 499 : plan.burn_in / 2);
    double sum = 0;
    for (unsigned past = first; past < i; ++past) sum += trace[past].epsilon;
    return sum / (i - first);
  }
  const bool is_warm_up = i < plan.warm_up;
  const unsigned done = is_warm_up ? i : i - plan.warm_up;
  const double last = trace[i - 1].epsilon;
  if (i > plan.first_sample() || done % 5 != 0 || (!is_warm_up && done <= 50)) return last;

  const unsigned window = is_warm_up ? 5 : 50;
  const double change = is_warm_up ? 0.1 : 0.05;
  double accepted = 0;
  for (unsigned past = i - window; past < i; ++past) accepted += trace[past].accepted;
  if (accepted / window < 0.55) return last * (1 - change);
  return accepted / window > (is_warm_up ? 0.75 : 0.8) ? last * (1 + change) : last;
}

// The Metropolis decision, which completes the trace row. A trajectory that diverged is rejected,
// and its change of H is recorded as 1e30.
GH_HOST_DEVICE inline void decide(DrawKey key, Energy start, Energy end, TraceRow& row) {
  const double change = end.h - start.h;
  row.delta_h = fabs(change) < 1e30 ? change : 1e30;
  const bool is_accepted = Draws{key, Purpose::acceptance}.uniform() < exp(-row.delta_h);
  row.accepted = is_accepted ? 1 : 0;
  row.log_likelihood = is_accepted ? end.log_likelihood : start.log_likelihood;
}

GH_HOST_DEVICE inline void print_scalars(const Sizes& sizes, unsigned iteration,
                                         const float* scalars) {
  printf("iteration %u: beta", iteration);
  for (unsigned i = 0; i < sizes.scalars(); ++i) {
    if (i == sizes.first_sigma()) printf(", sigma");
    if (i == sizes.first_rho()) printf(", rho");
    printf(" %.7g", scalars[i]);
  }
  printf("\n");
}

// Computes the rate of each alpha's Gamma distribution. Each item is one publication.
struct GibbsRates {
  [[nodiscard]] GH_HOST_DEVICE double rate(unsigned p) const {
    double sum = phi;
    for (unsigned i = 0; i < studies; ++i) sum += publication[i] == p ? expected[i] : 0;
    return sum;
  }

  GH_HOST_DEVICE void operator()(unsigned p) const { rates[p] = rate(p); }

  unsigned studies;
  const unsigned* publication;
  const double* expected;  // Lambda_i / alpha_p(i)
  double* rates;
};

struct GibbsStep : GibbsRates {
  GH_HOST_DEVICE void operator()(unsigned p) const {
    rates[p] = rate(p);
    alpha[p] = static_cast<float>(Draws{key, Purpose::gibbs, p}.gamma(shapes[p]) / rates[p]);
    draws[p] = alpha[p];
  }

  DrawKey key;
  const double* shapes;
  float* alpha;
  float* draws;
};

}  // namespace hmc

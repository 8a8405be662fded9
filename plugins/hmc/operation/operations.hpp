// Each operation's parameters and buffers.
#pragma once

#include "plugins/hmc/operation/chain_plan.hpp"
#include "plugins/hmc/operation/setting.hpp"

namespace hmc {

using Reals = gh::Input<float>;
using Results = gh::Output<float>;

struct Eigenvalues : Setting {
  explicit Eigenvalues(gh::Problem& p);

  Reals rho;
  Results root;
  Results slope;
};

struct Fields : Setting {
  explicit Fields(gh::Problem& p);

  Reals gamma;
  Reals rho;
  Results field;
  Results field_slope;
};

// The studies, and the point at which the posterior is evaluated.
struct Posterior : Model {
  explicit Posterior(gh::Problem& p);

  Point<Reals> at;
  Reals alpha;
};

struct LogPosterior : Posterior {
  explicit LogPosterior(gh::Problem& p);

  gh::Output<double> log_posterior;
};

struct Gradient : Posterior {
  explicit Gradient(gh::Problem& p);

  Point<Results> gradient;
};

struct Update : Setting {
  explicit Update(gh::Problem& p);

  float time;
  Reals x;
  gh::InOut<float> y;
};

struct Kinetic : Setting {
  explicit Kinetic(gh::Problem& p);

  Reals momentum;
  gh::Output<double> sum;
};

struct Trajectory : Posterior {
  explicit Trajectory(gh::Problem& p);

  unsigned steps;
  float epsilon;
  Point<Reals> momentum;
  Reals mass;
  Point<Results> end;
  Point<Results> end_momentum;
  bool has_own_arrays;  // some input is the user's own array
  gh::Output<double> delta_h;
};

struct RandomEffects : Model {
  explicit RandomEffects(gh::Problem& p);

  Reals field;
  Reals beta;
  Reals sigma;
  gh::Output<double> expected;
  gh::Output<double> rate;
};

struct Accumulate : Setting {
  explicit Accumulate(gh::Problem& p);

  bool differences;
  Reals field;
  Reals beta;
  Reals sigma;
  gh::InOut<double> sum;
  gh::InOut<double> sum_of_squares;
};

struct Chain : Posterior {
  explicit Chain(gh::Problem& p);

  ChainPlan plan;
  Reals mass;
  gh::Input<std::uint64_t> seed;

  // Whether the foci are simulated. If so, the next two inputs hold the true values behind them.
  bool has_truth;
  Reals true_scalars;
  Reals true_maps;

  Results draws;
  gh::Output<double> trace;
  Results alpha_draws;
  gh::Output<double> alpha_rates;
  Results mean;
  Results variance;
  Results last_gamma;
};

// The addresses of a point's buffers in a set-up, or their contents in a generator or reference.
template <class Buffer, class Phase>
auto resolve(const Point<Buffer>& point, const Phase& in) {
  return Point<decltype(in[point.gamma])>{in[point.gamma], in[point.beta], in[point.sigma],
                                          in[point.rho]};
}

}  // namespace hmc

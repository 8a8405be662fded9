// A chain's three phases. Iterations count from 0, through all of them.
#pragma once

namespace hmc {

struct ChainPlan {
  unsigned warm_up;
  unsigned burn_in;
  unsigned iterations;
  unsigned steps;
  unsigned thin;
  double epsilon;
  bool differences;
  bool print;

  [[nodiscard]] constexpr unsigned first_sample() const { return warm_up + burn_in; }
  [[nodiscard]] constexpr unsigned total() const { return first_sample() + iterations; }
  [[nodiscard]] constexpr unsigned gibbs_steps() const { return burn_in / 5 + iterations / 5; }
  [[nodiscard]] constexpr unsigned map_samples() const { return (iterations + thin - 1) / thin; }

  [[nodiscard]] constexpr bool ends_with_gibbs_step(unsigned i) const {
    return i >= warm_up && (i - (i < first_sample() ? warm_up : first_sample())) % 5 == 4;
  }

  // Every `thin`th iteration does, counted back from the last.
  [[nodiscard]] constexpr bool adds_to_maps(unsigned i) const {
    return i >= first_sample() && (total() - 1 - i) % thin == 0;
  }
};

struct TraceRow {
  double epsilon;
  double steps;
  double delta_h;
  double accepted;
  double log_likelihood;  // at the state that the iteration keeps, before any Gibbs step
};

}  // namespace hmc

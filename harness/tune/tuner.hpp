// Finds the fastest knobs with which one case passes. The default wins unless it is clearly beaten.
#pragma once

#include "harness/config/plan.hpp"
#include "harness/run/supervisor.hpp"

namespace gpuharness {

struct Candidate {
  Named<std::int64_t> knobs;  // all of the variant's
  Outcome outcome;
};

struct Tuning {
  const Case* planned;
  std::size_t grid_points = 1;
  std::vector<Candidate> tried;  // each briefly
  // From the last round, in which they took turns. There is no winner if nothing passed.
  Candidate by_default;
  std::optional<Candidate> winner;
};

// Whether a knob that the config leaves open has values to choose from.
bool is_tunable(const Case& planned);

// `job` is the case's. The budget limits the search, but not the last round. Throws BadInput.
Tuning tune_case(const Case& planned, Supervisor& supervisor, double budget_s);

}  // namespace gpuharness

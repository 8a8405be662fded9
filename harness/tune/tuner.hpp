// Finds the fastest knobs with which one case passes. The default wins unless it is clearly beaten.
#pragma once

#include "harness/config/plan.hpp"
#include "harness/run/supervisor.hpp"

namespace gpuharness {

struct Candidate {
  Named<std::int64_t> knobs;  // every knob of the variant
  Outcome outcome;
};

struct Tuning {
  const Case* planned;
  std::size_t grid_points = 1;
  std::vector<Candidate> tried;  // timed with few samples
  // These are from the last round, with interleaved samples. There is no winner if nothing passed.
  Candidate by_default;
  std::optional<Candidate> winner;
};

// Whether any knob that the config does not set has more than one value to search.
bool is_tunable(const Case& planned);

// The budget limits the search, but not the last round. Throws BadInput.
Tuning tune_case(const Case& planned, Supervisor& supervisor, double budget_s);

}  // namespace gpuharness

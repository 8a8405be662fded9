// A problem's inputs on the host: generated, changed for an input set, or read from files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpuharness/distribution.hpp"
#include "harness/engine/random_source.hpp"
#include "harness/loader/problem.hpp"
#include "harness/validate/input_sets.hpp"
#include "harness/validate/workspace.hpp"

namespace gpuharness {

// Which of a problem's many possible inputs are meant.
struct InputChoice {
  std::int64_t seed = 0;
  InputSet set = InputSet::declared;
  Draw draw = Draw::checked;

  bool operator==(const InputChoice&) const = default;
};

struct ProblemInputs {
  InputData data;
  std::vector<bool> is_varied;        // by buffer index: it holds the values of the input set
  bool has_input_sets = false;        // the generator follows them
  bool are_random = false;            // generated and without pattern, so roundings are independent
  std::vector<std::string> unfilled;  // all zero, and never touched by the generator
};

// The user's files replace the inputs that the set leaves alone. Throws Unsupported if the
// operation declines the set, or if it changes no input.
ProblemInputs make_inputs(const Problem& problem, const InputChoice& choice);

// Other data for the inputs that are not constant.
InputData make_decoy_inputs(const Problem& problem, InputChoice choice);

gh::Distribution distribution_of(const NamedDistribution& named);

// Which data this call of a generator is for.
Draw draw_of(const gh_generate& call);

}  // namespace gpuharness

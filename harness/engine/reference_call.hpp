// One call of an operation's reference or review, which the cache answers if it can.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpuharness/arithmetic.hpp"
#include "harness/engine/problem_inputs.hpp"
#include "harness/engine/reference_cache.hpp"
#include "harness/validate/expectation.hpp"

namespace gpuharness {

using Expectations = std::vector<std::unique_ptr<Expectation>>;  // null for inputs

struct ReferenceCall {
  const Problem& problem;
  InputChoice choice;
  gh::Arithmetic arithmetic;
  const std::vector<const void*>& inputs;
  bool is_perturbed = false;  // the inputs are not quite those of the choice
};

// What a reference gives beside the expected values.
struct ReferenceRemarks {
  Named<double> metrics;
  std::vector<std::string> notes;
  std::uint8_t used_arithmetic = 0;
  bool is_cached = false;
};

// The expectations must be blank. The cache may be null.
ReferenceRemarks call_reference(const ReferenceCall& call, const Expectations& into,
                                const ReferenceCache* cache);

struct ReviewCall {
  const Problem& problem;
  const std::vector<const void*>& buffers;
  std::uint64_t output_digest = 0;
};

// Adds to the metrics, also if the review fails. Returns whether the cache knew that it passes.
bool call_review(const ReviewCall& call, Named<double>& metrics, const ReferenceCache* cache);

}  // namespace gpuharness

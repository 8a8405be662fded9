// Checks the results against a config's `require` entries.
#pragma once

#include <vector>

#include "harness/config/plan.hpp"
#include "harness/results/records.hpp"
#include "harness/run/options.hpp"

namespace gpuharness {

// Returns one result for each limit in each requirement. A requirement that applies to this run,
// but whose value was not measured, counts as missed.
std::vector<RequirementResult> evaluate_requirements(const Plan& plan, const RunOptions& options,
                                                     const Results& results);

}  // namespace gpuharness

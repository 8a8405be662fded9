// Holds results to a config's `require` lines.
#pragma once

#include <vector>

#include "harness/config/plan.hpp"
#include "harness/results/records.hpp"
#include "harness/run/options.hpp"

namespace gpuharness {

// One result for each figure that each demand names. A requirement that applies to this run and
// lacks its figure is missed.
std::vector<RequirementResult> evaluate_requirements(const Plan& plan, const RunOptions& options,
                                                     const Results& results);

}  // namespace gpuharness

// Holds results to a config's `require` lines.
#pragma once

#include <vector>

#include "harness/config/plan.hpp"
#include "harness/report/records.hpp"

namespace gpuharness {

// One result for each figure that each demand names.
std::vector<RequirementResult> evaluate_requirements(const std::vector<Demand>& demands,
                                                     const Results& results);

}  // namespace gpuharness

// Collects what must be unchanged for --resume to continue a run.
#pragma once

#include "harness/run/journal.hpp"
#include "harness/run/options.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {

RunIdentity identify_run(const Plan& plan, const std::vector<Selected>& selected,
                         const RunOptions& options, const Environment& environment);

}  // namespace gpuharness

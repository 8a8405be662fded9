// run --baseline
#pragma once

#include "harness/compare/compare.hpp"
#include "harness/run/supervisor.hpp"

namespace gpuharness {

// Sets the results' comparison. A case counts as slower only if three processes in a row find it
// so, and one that is too noisy to tell gets as many tries. The last try's figures are kept.
void hold_to_baseline(const Results& baseline, const CompareOptions& options,
                      Supervisor& supervisor, const Supervisor::Progress& progress,
                      Results& results);

}  // namespace gpuharness

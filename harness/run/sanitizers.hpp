// compute-sanitizer's memcheck and racecheck, on cases that have passed everything else.
#pragma once

#include <vector>

#include "harness/engine/job.hpp"
#include "harness/run/options.hpp"
#include "harness/run/sanitizer_cache.hpp"

namespace gpuharness {

struct CaseToSanitize {
  Job job;
  double launch_s;
  Outcome* outcome;  // updated with a failure, or with each tool as passed or not run
};

// Each tool runs a batch of cases in each of up to eight processes. If it finds something, the
// batch is bisected until each finding is traced to its case. Throws Interrupted.
void run_sanitizers(const std::vector<CaseToSanitize>& cases, const RunnerSettings& settings,
                    const RunOptions& options, const SanitizerCache& cache);

}  // namespace gpuharness

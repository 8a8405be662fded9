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
  Outcome* outcome;  // it fails, or lists each tool as passed or as not run
};

// Each tool sees all the cases in one process. Only if it finds something are they split, until
// each finding has its case. Throws Interrupted.
void run_sanitizers(const std::vector<CaseToSanitize>& cases, const RunnerSettings& settings,
                    const RunOptions& options, const SanitizerCache& cache);

}  // namespace gpuharness

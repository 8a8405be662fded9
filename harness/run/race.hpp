// The variants of one problem, timed in turns.
#pragma once

#include <functional>

#include "harness/run/job.hpp"

namespace gpuharness {

// Each is first checked alone, by `run_alone`, so that a fault is blamed on the right one. Those
// that pass are then timed together, or alone if that cannot be done.
std::vector<JobResult> race(const std::vector<Job>& jobs, Executor& executor,
                            const std::function<JobResult(const Job&)>& run_alone);

}  // namespace gpuharness

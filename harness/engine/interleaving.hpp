// The variants of one problem, timed in turns.
#pragma once

#include <functional>

#include "harness/engine/job.hpp"

namespace gpuharness {

using RunAlone = std::function<JobResult(const Job&)>;

// For jobs that have each passed alone. They are timed alone if it cannot be done together.
std::vector<JobResult> time_interleaved(const std::vector<Job>& jobs, Executor& executor,
                                        const RunAlone& run_alone);

// Each is first checked alone, so that a fault is blamed on the right one.
std::vector<JobResult> run_interleaved(const std::vector<Job>& jobs, Executor& executor,
                                       const RunAlone& run_alone);

}  // namespace gpuharness

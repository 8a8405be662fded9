// What a run's records say beside the outcomes of its cases.
#pragma once

#include "harness/config/plan.hpp"
#include "harness/engine/job.hpp"
#include "harness/run/options.hpp"

namespace gpuharness {

Environment describe_build(const Catalog& catalog, const RunnerSettings& settings);
CaseResult describe_case(const Case& planned);

// Of this process, to the millisecond.
double seconds_since_start();

// The arguments of `gpuharness` that run this case alone, as this run does.
std::vector<std::string> arguments_to_repeat(const Case& planned, const RunOptions& options,
                                             const Environment& environment);

// As a POSIX shell takes it.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace gpuharness

// Fills in the parts of the results that describe the build and the cases.
#pragma once

#include "harness/config/plan.hpp"
#include "harness/engine/job.hpp"
#include "harness/run/options.hpp"

namespace gpuharness {

Environment describe_build(const Catalog& catalog, const RunnerSettings& settings);
CaseResult describe_case(const Case& planned);

// The time since this process started, rounded to a millisecond.
double seconds_since_start();

// The arguments of `gpuharness` that run only this case, with the same settings as this run.
std::vector<std::string> arguments_to_repeat(const Case& planned, const RunOptions& options,
                                             const Environment& environment);

// Joins the words into a command, quoted for a POSIX shell.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace gpuharness

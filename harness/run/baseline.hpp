// The comparison of `run --baseline`, with its retries.
#pragma once

#include "harness/compare/compare.hpp"
#include "harness/run/supervisor.hpp"

namespace gpuharness {

// Throws BadInput, naming `file`, if the baseline is unsuitable for what the supervisor will run.
void check_baseline(const Results& baseline, const std::string& file, const Supervisor& supervisor);

// Sets the results' comparison. A case that is slower, or too noisy to tell, is measured again in
// a new process, for longer, up to twice. The last try's figures are kept.
void hold_to_baseline(const Results& baseline, const CompareOptions& options,
                      Supervisor& supervisor, const Supervisor::Progress& progress,
                      Results& results);

}  // namespace gpuharness

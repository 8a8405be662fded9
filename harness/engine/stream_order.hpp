// Whether a launch keeps its work on the harness's stream, where alone it is timed.
#pragma once

#include <functional>

#include "harness/validate/workspace.hpp"

namespace gpuharness {

struct OrderedLaunch {
  bool waited;  // the hold gave up before the launch call returned
  bool may_use_default_stream;
};

// Launches once behind a hold of at most `hold_s`. The inputs arrive, and outputs and scratch are
// poisoned again, only when the hold ends, so work that does not wait for the stream goes wrong.
// Throws CaseFailure if an output is written before the stream has reached the launch, or after
// the stream has passed it. The kernels must have been loaded by an earlier launch.
OrderedLaunch launch_in_order(const std::function<void()>& launch, double hold_s, std::byte poison,
                              Workspace& workspace, Backend& backend);

// Settles that suspicion, since CUDA refuses to record such a launch as a graph. Throws CaseFailure
// if it is true, after which the process should run nothing else. Otherwise the launch has run.
void refuse_default_stream(const std::function<void()>& launch, Backend& backend, bool is_python);

}  // namespace gpuharness

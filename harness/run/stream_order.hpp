// Whether a launch keeps its work on the harness's stream, where alone it is timed.
#pragma once

#include <functional>

#include "harness/validate/workspace.hpp"

namespace gpuharness {

// Launches once. Throws CaseFailure if an output is written before the stream has reached the
// launch, or after the stream has passed it. The kernels must have been loaded by an earlier
// launch.
void launch_in_order(const std::function<void()>& launch, bool synchronises,
                     const Workspace& workspace, Backend& backend);

}  // namespace gpuharness

// Which revision of the user's code a run measures.
#pragma once

#include <optional>

#include "harness/results/revision.hpp"

namespace gpuharness {

// What GPUHARNESS_REVISION says, or else what git says of the working folder. Nothing outside a
// repository, or without git.
std::optional<Revision> user_revision();

}  // namespace gpuharness

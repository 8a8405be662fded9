// Which revision of the user's code a run measures.
#pragma once

#include <optional>

#include "harness/results/revision.hpp"

namespace gpuharness {

// Returns GPUHARNESS_REVISION if it is set, and otherwise asks git about the working folder.
// Returns nothing outside a repository, or if git is not installed.
std::optional<Revision> user_revision();

}  // namespace gpuharness

// Which declaration of its arithmetic would let a variant's outputs pass.
#pragma once

#include <optional>
#include <string>

#include "harness/engine/ready_variant.hpp"

namespace gpuharness {

// A clause for the reason, about the outputs that are in the workspace now, which have failed with
// this accuracy. It runs the reference again for each declaration that it tries.
std::optional<std::string> find_missing_declaration(const Accuracy& accuracy, std::byte poison,
                                                    const ReadyVariant& variant,
                                                    const PreparedProblem& prepared,
                                                    const Workspace& workspace, Backend& backend);

}  // namespace gpuharness

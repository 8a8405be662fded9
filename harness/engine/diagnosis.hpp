// Why an output was wrong, as far as more launches can tell.
#pragma once

#include <optional>
#include <string>

#include "harness/engine/ready_variant.hpp"

namespace gpuharness {

struct WrongLaunch {
  std::byte poison;
  bool was_last_chance;    // see OutputChecker::check
  bool repeats_the_decoy;  // its outputs were those of the launch on other data
  const Outcome& outcome;
};

// A clause for the reason. A cause is named only if the fault follows it through repeated launches,
// so that a race is not blamed on something else. It overwrites the outputs.
std::optional<std::string> diagnose(const WrongLaunch& wrong, ReadyVariant& variant,
                                    const PreparedProblem& prepared, Workspace& workspace,
                                    Backend& backend);

}  // namespace gpuharness

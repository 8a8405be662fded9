// Why an output was wrong, as far as a few more launches can tell.
#pragma once

#include <optional>
#include <string>

#include "harness/run/ready_variant.hpp"

namespace gpuharness {

struct WrongLaunch {
  std::byte poison;
  bool repeats_the_rehearsal;  // its outputs were those of the launch on other data
  const Outcome& outcome;
};

// A clause for the reason. It overwrites the outputs.
std::optional<std::string> diagnose(const WrongLaunch& wrong, ReadyVariant& variant,
                                    const PreparedProblem& prepared, Workspace& workspace,
                                    Backend& backend);

}  // namespace gpuharness

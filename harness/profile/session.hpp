// Runs one case under a profiler or sanitizer, in a process of its own.
#pragma once

#include <optional>

#include "harness/profile/tool.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

struct Session {
  const Tool& tool;
  Words command;
  std::filesystem::path folder;
  double timeout_s;
};

// Sets the case's outcome, including the tool's findings. Returns the environment that the process
// recorded, or nothing if it wrote no results. Throws BadInput or Interrupted.
std::optional<Environment> run_session(const Session& session, Outcome& outcome);

}  // namespace gpuharness

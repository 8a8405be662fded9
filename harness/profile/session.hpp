// One case under a tool, in a process of its own.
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

// Sets the case's outcome, with the tool's findings in it. Returns the environment of the process,
// if it lasted long enough to tell. Throws BadInput or Interrupted.
std::optional<Environment> run_session(const Session& session, Outcome& outcome);

}  // namespace gpuharness

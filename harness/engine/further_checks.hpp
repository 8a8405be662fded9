// What a case goes through after it has passed on its declared inputs: a decoy launch, guard pages
// and the input sets. Each is a job of its own, with a fresh set-up.
#pragma once

#include <span>

#include "harness/engine/job.hpp"

namespace gpuharness {

// How far a case is checked.
struct Scope {
  std::vector<InputSet> input_sets;
  std::vector<Placement> guard_pages;
  bool is_sanitized = false;
};

struct CaseInProgress {
  Job job;
  Scope scope;
  JobResult result;

  [[nodiscard]] bool has_passed() const { return result.outcome.status == Status::passed; }
};

// The cases are of one problem, so that they share the reference of each input set. A case that has
// passed may then have failed, or be inconclusive.
void check_further(std::span<CaseInProgress> cases, Executor& executor);

// Turns a passed case into one that did not pass. It keeps what it has been through, but no time.
void revoke(Outcome& outcome, Status status, std::string reason, std::vector<std::string> details);

}  // namespace gpuharness

// What a reader wants to know first, whatever the format.
#pragma once

#include <string>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

struct GateFailure {
  std::string id;    // of the case, or `whole_run`
  std::string kind;  // its status, "missed requirement", or the verdict of a comparison
  std::string message;
  std::vector<std::string> details;
  std::optional<std::string> again;
};

inline constexpr const char* whole_run = "gpuharness/run";

// One for each case that fails the gate, however many the reasons. None if the gate passes.
std::vector<GateFailure> gate_failures(const Results& results);

// "3 passed, 1 failed, 0 skipped; requirements: 2 met, 0 missed"
std::string count_cases(const Summary& summary);

// The devices, the commit, the seed and the time.
std::vector<std::string> run_facts(const Environment& environment);

// "did not run memcheck (2), racecheck (2): compute-sanitizer is not on the PATH", for each reason.
std::vector<std::string> defences_not_run(const Results& results);

// "no double-precision reference: checked against files (4 cases)", for each such source.
std::vector<std::string> checks_without_reference(const Results& results);

// What a reader must know before trusting the figures.
std::vector<std::string> run_warnings(const Results& results);

}  // namespace gpuharness

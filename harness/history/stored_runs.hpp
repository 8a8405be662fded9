// Finds and reads the runs that a folder holds.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/compare/case_matcher.hpp"
#include "harness/results/timing_method.hpp"

namespace gpuharness {

// The figures of one case in one run.
struct CaseFigures {
  Status status = Status::passed;
  ToleranceKind allowance = ToleranceKind::exact;
  std::optional<double> bound_used;
  double median_s = 0;  // zero if it was not timed
  std::array<double, 2> ci95_s{};
  MethodUsed method;

  [[nodiscard]] bool is_timed() const { return median_s > 0; }
};

struct StoredCase {
  const CaseKey* key;
  BackendKind backend;
  CaseFigures figures;
};

struct StoredRun {
  std::string name;  // its folder or file, relative to the folder that was searched
  Environment environment;
  std::vector<StoredCase> cases;  // without the skipped ones
};

struct StoredRuns {
  std::vector<StoredRun> runs;           // the oldest first
  std::vector<std::string> passed_over;  // a message for each file that could not be read
  std::map<std::string, CaseKey> keys;   // the distinct keys, to which the cases point
};

// Reads every results.json below the folder, and the other .json files directly in it. Links to a
// run and copies of it are ignored, and so are runs made under a profiler. Throws BadInput if there
// is no such folder.
StoredRuns read_stored_runs(const std::filesystem::path& folder);

}  // namespace gpuharness

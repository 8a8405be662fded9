// Finds and reads the runs that a folder holds.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "harness/compare/case_matcher.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

// What one run found of one case.
struct CaseFigures {
  Status status = Status::passed;
  ToleranceKind allowance = ToleranceKind::exact;
  std::optional<double> bound_used;
  double median_s = 0;  // zero if it was not timed
  std::array<double, 2> ci95_s{};

  [[nodiscard]] bool is_timed() const { return median_s > 0; }
};

struct StoredCase {
  const CaseKey* key;
  BackendKind backend;
  CaseFigures figures;
};

struct StoredRun {
  std::string name;  // its folder or file, from the folder that was searched
  Environment environment;
  std::vector<StoredCase> cases;  // but for those that it skipped
};

struct StoredRuns {
  std::vector<StoredRun> runs;           // the oldest first
  std::vector<std::string> passed_over;  // a message for each file that could not be read
  std::map<std::string, CaseKey> keys;   // each once; the cases point to them
};

// Reads every results.json below the folder, and the other .json files directly in it. A run counts
// once, whatever links or copies there are, and one that ran under a profiler does not count.
// Throws BadInput if there is no such folder.
StoredRuns read_stored_runs(const std::filesystem::path& folder);

}  // namespace gpuharness

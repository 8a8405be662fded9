// A file to which a run appends its finished cases, so that --resume can continue it. The first
// line identifies the run. Each further line holds the cases of one problem.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

struct FinishedCase {
  std::string id;
  Outcome outcome;
  std::optional<std::string> dump;
  bool is_bad_input = false;
  bool awaits_sanitizers = false;  // the sanitizers run last, after all cases
  double launch_s = 0;
};

// Everything that must be unchanged for a run to be resumed. Each entry's name is the phrase that
// the error message uses for it.
using RunIdentity = Named<std::string>;

class Journal {
 public:
  Journal(const std::filesystem::path& folder, RunIdentity identity);

  // Reads what an earlier process finished, up to the first damaged line. Returns false if there is
  // no journal. Throws BadInput if it is that of another run.
  bool load();

  // Opens the file for appending after the loaded entries, or starts a new one. Throws BadInput.
  void open();

  // A write error is reported once and stops the journal, but the run continues.
  void append(const std::vector<FinishedCase>& cases);

  // The last entry for each id that was loaded.
  [[nodiscard]] const std::map<std::string, FinishedCase>& loaded() const { return loaded_; }

 private:
  std::filesystem::path file_;
  RunIdentity identity_;
  std::map<std::string, FinishedCase> loaded_;
  std::uintmax_t loaded_bytes_ = 0;
  std::ofstream out_;
};

}  // namespace gpuharness

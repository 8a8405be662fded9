// The cases that a run has finished, appended to a file as it goes, so that --resume can go on.
// The first line says which run it is. Each further line holds the cases of one problem.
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
  bool awaits_sanitizers = false;  // they come at the end of a run
  double launch_s = 0;
};

// All that must stay the same for a run to go on, each under the words that a refusal uses.
using RunIdentity = Named<std::string>;

class Journal {
 public:
  Journal(const std::filesystem::path& folder, RunIdentity identity);

  // Reads what an earlier process finished, up to the first damaged line. Returns false if there is
  // no journal. Throws BadInput if it is that of another run.
  bool load();

  // Goes on after what was loaded, or else starts the file anew. Throws BadInput.
  void open();

  // A failure to write is told once and ends the journal, but not the run.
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

// Marks a run's folder as unfinished until its results are complete, so that a run that is killed
// never leaves an earlier run's verdict in place.
#pragma once

#include <filesystem>

#include "harness/results/records.hpp"

namespace gpuharness {

class UnfinishedMark {
 public:
  // Renames the earlier results, and writes a summary.md and a junit.xml that report a failure. The
  // folder is locked against other runs until this object is destroyed. Throws BadInput.
  UnfinishedMark(const std::filesystem::path& folder, const Environment& environment);

  // Whether the folder's earlier run had not finished either.
  [[nodiscard]] bool was_there() const { return was_there_; }

  ~UnfinishedMark();
  UnfinishedMark(const UnfinishedMark&) = delete;
  UnfinishedMark& operator=(const UnfinishedMark&) = delete;

 private:
  bool was_there_;
  int descriptor_;
};

// Removes the mark, if there is one, and the earlier run's results and journal.
void mark_as_finished(const std::filesystem::path& folder);

}  // namespace gpuharness

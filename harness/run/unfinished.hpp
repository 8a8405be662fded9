// From a run's start until its results are whole, its folder says that it has not finished. So a
// run that is killed never leaves an earlier verdict standing.
#pragma once

#include <filesystem>

#include "harness/results/records.hpp"

namespace gpuharness {

class UnfinishedMark {
 public:
  // Sets the earlier results aside, and writes a summary.md and a junit.xml that fail. No other
  // run can take the folder while this lives. Throws BadInput.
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

// Removes the mark, if there is one, and what was set aside.
void mark_as_finished(const std::filesystem::path& folder);

}  // namespace gpuharness

// How the commands that make results end. Each function returns the exit status.
#pragma once

#include "harness/results/records.hpp"
#include "harness/run/options.hpp"

namespace gpuharness {

int nothing_selected(const RunOptions& options);

// Writes the reports and prints the tables. `errors` are about bad input. `may_be_idle` is for a
// shard whose peers got all the cases that can run.
int conclude(const Results& results, const std::string& folder, std::vector<std::string> errors,
             bool may_be_idle = false);

}  // namespace gpuharness

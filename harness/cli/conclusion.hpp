// How the commands that make results end. Each function returns the exit status.
#pragma once

#include "harness/report/records.hpp"
#include "harness/run/options.hpp"

namespace gpuharness {

int nothing_selected(const RunOptions& options);

// Writes the reports and prints the tables. `errors` are about bad input.
int conclude(const Results& results, const std::string& folder, std::vector<std::string> errors);

}  // namespace gpuharness

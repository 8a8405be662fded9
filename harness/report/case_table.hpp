// The console's table for one operation.
#pragma once

#include <vector>

#include "harness/report/table.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

// The cases of one problem must be adjacent.
Table case_table(const std::vector<const CaseResult*>& cases);

}  // namespace gpuharness

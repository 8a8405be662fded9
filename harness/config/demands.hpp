// Ties each requirement to the cases that decide it.
#pragma once

#include "harness/config/plan.hpp"

namespace gpuharness {

// Sets each demand's `subject` and `rivals`. Throws BadInput for a requirement that no run on any
// machine could evaluate.
void link_demands(Plan& plan);

}  // namespace gpuharness

// --against: takes the expected outputs from one launch of a variant that the user trusts.
#pragma once

#include "harness/engine/prepared_problem.hpp"

namespace gpuharness {

// Gives the problem every output that has no file. The variant runs with its default knobs.
void expect_outputs_of(const LoadedVariant& trusted, Backend& backend, PreparedProblem& prepared);

}  // namespace gpuharness

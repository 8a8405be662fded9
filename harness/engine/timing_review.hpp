// What a case's time must pass before it is reported, and what its reader should know about it.
#pragma once

#include "harness/engine/prepared_problem.hpp"
#include "harness/measure/timer.hpp"

namespace gpuharness {

// Puts the timing and its notes into the outcome. Throws CaseFailure if it is too good to be true.
void review_timing(const Timed& timed, const PreparedProblem& prepared, Backend& backend,
                   Outcome& outcome);

}  // namespace gpuharness

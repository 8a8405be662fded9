// One case from set-up to verdict: rehearse, check twice, time, check again.
#pragma once

#include "harness/run/job.hpp"
#include "harness/run/prepared_problem.hpp"

namespace gpuharness {

// Fills in what it learns as it goes, and throws if the case does not pass.
void run_case(const Job& job, const Variant& variant, const PreparedProblem& prepared,
              Backend& backend, const PhaseListener& enter, JobResult& result);

}  // namespace gpuharness

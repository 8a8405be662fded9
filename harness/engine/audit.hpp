// The audit: mutates each right output in several ways, and sees whether the check notices.
#pragma once

#include "harness/engine/job.hpp"
#include "harness/engine/prepared_problem.hpp"

namespace gpuharness {

// The variant must have passed on this problem. The tolerances are the widest that any variant of
// the operation could claim.
Audit audit_problem(const Job& job, const LoadedVariant& variant, const PreparedProblem& prepared,
                    Backend& backend);

}  // namespace gpuharness

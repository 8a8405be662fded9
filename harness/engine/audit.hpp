// Would the check notice a wrong output? Mutates each right output in set ways, and judges it.
#pragma once

#include "harness/engine/job.hpp"
#include "harness/engine/prepared_problem.hpp"

namespace gpuharness {

// The variant must have passed on this problem. The allowances are the widest that any variant of
// the operation could claim.
Audit audit_problem(const Job& job, const LoadedVariant& variant, const PreparedProblem& prepared,
                    Backend& backend);

}  // namespace gpuharness

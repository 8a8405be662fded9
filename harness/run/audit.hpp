// Would the check notice a wrong output? Spoils a right one in set ways, and judges each.
#pragma once

#include "harness/run/prepared_problem.hpp"

namespace gpuharness {

// The variant must have passed on this problem. The allowances are the widest that any variant of
// the operation could claim.
Audit audit_problem(const Job& job, const Variant& variant, const PreparedProblem& prepared,
                    Backend& backend);

}  // namespace gpuharness

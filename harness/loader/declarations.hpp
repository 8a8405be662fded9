// The harness's side of gh_problem: answers an operation's questions from a request, and notes
// what the operation declares.
#pragma once

#include <functional>

#include "harness/loader/problem.hpp"

namespace gpuharness {

ProblemSpec collect_declarations(
    const ProblemRequest& request,
    const std::function<gh_status(const gh_problem*, gh_error*)>& open);

}  // namespace gpuharness

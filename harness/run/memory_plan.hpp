// How the check of a problem fits into memory.
#pragma once

#include <cstddef>

#include "harness/backend/backend.hpp"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// Whether its buffers are worth spending time to save memory.
bool is_large(const Problem& problem);

// The number of parts that the reference must state the outputs in, for the harness to keep under
// four times the buffers on the host. Throws CaseFailure if the host or the backend has too little.
std::size_t plan_parts(const Problem& problem, const Backend& backend);

}  // namespace gpuharness

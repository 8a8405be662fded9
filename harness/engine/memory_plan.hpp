// How the check of a problem fits into memory.
#pragma once

#include <cstddef>

#include "harness/backend/backend.hpp"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// Whether its buffers are worth spending time to save memory.
bool is_large(const Problem& problem);

struct MemoryPlan {
  // That the reference states the outputs in, for the harness to keep under four times the buffers.
  std::size_t parts;
  std::size_t host_bytes;  // at most, but for a host variant's scratch and state
};

// `may_perturb` allows for a second run of the reference, on a perturbed copy of the inputs.
MemoryPlan plan_memory(const Problem& problem, BackendKind backend, bool may_perturb = false);

// The plan's parts. Throws CaseFailure if the host or the backend has too little.
std::size_t plan_parts(const Problem& problem, const Backend& backend, bool may_perturb);

}  // namespace gpuharness

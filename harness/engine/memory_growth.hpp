// Whether a variant's launches leak GPU memory.
#pragma once

#include <functional>

#include "harness/backend/backend.hpp"

namespace gpuharness {

// For a variant whose launch has changed the backend's footprint. Launches more and more often,
// until the footprint rests, and throws CaseFailure if the memory in use keeps rising instead.
void refuse_memory_growth(const std::function<void()>& launch, Backend& backend);

}  // namespace gpuharness

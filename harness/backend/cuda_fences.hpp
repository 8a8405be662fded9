// GPU memory between unmapped pages, through the driver's virtual memory calls.
#pragma once

#include "harness/backend/backend.hpp"

namespace gpuharness::cuda {

// See Backend::allocate_fenced.
Allocation allocate_fenced(int gpu, std::size_t& bytes);

}  // namespace gpuharness::cuda

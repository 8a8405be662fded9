// A GPU's copy bandwidth and arithmetic peaks.
#pragma once

#include "harness/backend/backend.hpp"

namespace gpuharness::cuda {

Limits measure_gpu_limits(Backend& gpu);

}  // namespace gpuharness::cuda

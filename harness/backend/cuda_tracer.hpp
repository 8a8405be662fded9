// Tracing through CUPTI. The library is opened at run time, so the program starts without it.
#pragma once

#include <memory>

#include "harness/backend/tracer.hpp"

namespace gpuharness::cuda {

// Throws Unsupported, with the reason, if CUPTI is absent or another tool is using it.
std::unique_ptr<Tracer> open_cupti_tracer();

}  // namespace gpuharness::cuda

// The CPU's copy bandwidth and arithmetic peaks, on all cores.
#pragma once

#include <cstddef>

#include "harness/common/device.hpp"

namespace gpuharness {

Limits measure_host_limits(std::size_t copy_bytes);

}  // namespace gpuharness

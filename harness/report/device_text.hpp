// A device and its limits in words.
#pragma once

#include <string>
#include <vector>

#include "harness/common/device.hpp"

namespace gpuharness {

// The first line names the device.
std::vector<std::string> describe_device(const DeviceInfo& device);

}  // namespace gpuharness

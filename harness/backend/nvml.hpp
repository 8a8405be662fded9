// What only the driver's management library knows. It is opened at run time, and only read from.
#pragma once

#include "harness/common/device.hpp"

namespace gpuharness::cuda {

// Sets driver, mig and other_processes where NVML answers, for the GPU of info.index.
void add_nvml_facts(const char* pci_bus_id, DeviceInfo& info);

}  // namespace gpuharness::cuda

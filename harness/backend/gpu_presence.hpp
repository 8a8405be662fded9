// Whether the machine has an NVIDIA GPU, found without the driver, which may be what is broken.
#pragma once

#include <optional>
#include <string>

namespace gpuharness {

// The device file or the PCI address of one. A CUDA_VISIBLE_DEVICES that is empty or -1 hides all.
std::optional<std::string> find_nvidia_gpu();

}  // namespace gpuharness

// Finds CUPTI, which comes with the CUDA toolkit and not with the driver.
#pragma once

#include "harness/common/shared_library.hpp"

namespace gpuharness::cuda {

// A copy that the process has already loaded, such as PyTorch's, comes first, because two copies
// cannot trace one process. Then come the dynamic linker's folders, and those of the toolkits at
// hand. If the library is not open, its error is the dynamic linker's.
const SharedLibrary& cupti_library();

}  // namespace gpuharness::cuda

// Calls of CUDA's driver API. The program must start without a driver, so it does not link one.
#pragma once

#include <cuda.h>

#include "harness/common/shared_library.hpp"

#define GPUHARNESS_DRIVER(name) gpuharness::cuda::driver_function<decltype(name)>(#name)

namespace gpuharness::cuda {

template <class Function>
Function* driver_function(const char* name) {
  static const SharedLibrary driver{"libcuda.so.1"};
  return driver.function<Function>(name);
}

}  // namespace gpuharness::cuda

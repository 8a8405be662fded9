// What set-ups need to know of the GPU.
#pragma once

#include <cstddef>

#include "gpuharness/cuda.hpp"

namespace scan {

inline std::size_t multiprocessors() {
  int device = 0;
  int count = 0;
  gh::check(cudaGetDevice(&device));
  gh::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

}  // namespace scan

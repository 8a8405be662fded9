// The little that the SDK needs of CUDA. nvcc turns it on; so does defining GPUHARNESS_CUDA, which
// files that nvcc does not compile need when they register variants from .cu files.
#pragma once

#include <cstddef>
#include <string>

#include "gpuharness/error.hpp"

#if (defined(__CUDACC__) || defined(__NVCC__)) && !defined(GPUHARNESS_CUDA)
#define GPUHARNESS_CUDA 1
#endif

#ifdef __CUDACC__
#define GH_HOST_DEVICE __host__ __device__
#else
#define GH_HOST_DEVICE
#endif

// Registers a cuda variant in every build: without nvcc its cases are skipped, not unknown.
#ifdef GPUHARNESS_CUDA
#include <cuda_runtime_api.h>
#define GH_IF_CUDA(variant) variant
#else
#define GH_IF_CUDA(variant) nullptr
#endif

namespace gh {

GH_HOST_DEVICE constexpr std::size_t ceil_div(std::size_t a, std::size_t b) {
  return (a + b - 1) / b;
}

// The grid that covers `items` with `per_block` in each block.
inline unsigned blocks(std::size_t items, std::size_t per_block) {
  const std::size_t count = ceil_div(items, per_block);
  if (count > 0x7fffffff) throw Unsupported{"it would need more than 2^31 - 1 blocks"};
  return static_cast<unsigned>(count);
}

#ifdef GPUHARNESS_CUDA
// CUDA's own words, and how to rebuild if the GPU cannot run the code.
inline std::string error_text(cudaError_t result) {
  std::string text = std::string{cudaGetErrorName(result)} + ": " + cudaGetErrorString(result);
  if (result == cudaErrorNoKernelImageForDevice || result == cudaErrorUnsupportedPtxVersion ||
      result == cudaErrorJitCompilerNotFound || result == cudaErrorJitCompilationDisabled) {
    text +=
        ". The code was compiled for other GPUs. Rebuild it from source in a new build folder on "
        "this machine, or give CMake this GPU's compute capability, as in "
        "-DCMAKE_CUDA_ARCHITECTURES=86 for 8.6";
  }
  return text;
}

inline void check(cudaError_t result) {
  if (result != cudaSuccess) throw Error{GH_DEVICE_ERROR, error_text(result)};
}

// Of the GPU that the case runs on.
inline std::size_t multiprocessors() {
  int device = 0;
  int count = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return static_cast<std::size_t>(count);
}
#endif

}  // namespace gh

// Owners of CUDA objects, and the check of a CUDA call.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "gpuharness/cuda.hpp"
#include "harness/common/errors.hpp"

namespace gpuharness::cuda {

inline void check(cudaError_t result) {
  if (result != cudaSuccess) throw DeviceFault{gh::error_text(result)};
}

// Errors are dropped here: after a fault every call repeats the one already reported.
template <auto destroy>
struct Destroy {
  template <class T>
  void operator()(T* object) const {
    destroy(object);
  }
};

using Stream = std::unique_ptr<CUstream_st, Destroy<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Destroy<cudaEventDestroy>>;

template <class T>
using Pinned = std::unique_ptr<T, Destroy<cudaFreeHost>>;

// By default, work on CUDA's default stream orders with it, so that such work is timed too.
inline Stream make_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags));
  return Stream{stream};
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return Event{event};
}

// Host memory that the GPU reaches at the same address.
template <class T>
Pinned<T> make_pinned(std::size_t count = 1) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, count * sizeof(T), cudaHostAllocMapped));
  return Pinned<T>{static_cast<T*>(memory)};
}

}  // namespace gpuharness::cuda

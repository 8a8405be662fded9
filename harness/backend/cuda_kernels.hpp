// The harness's own kernels. Each function queues one; the caller checks for errors.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace gpuharness::cuda {

// In mapped host memory.
struct TimerSignals {
  int released;
  int gave_up;
  double clock_hz;
};

// Occupies the stream until `released` is set, or for `patience_s`, after which it sets `gave_up`.
void queue_hold(volatile TimerSignals* signals, double patience_s, cudaStream_t stream);

// Sets `clock_hz`, from one multiprocessor's cycles over 16 µs.
void queue_clock_probe(volatile TimerSignals* signals, cudaStream_t stream);

// Adds the words' digest to `sum`.
void queue_digest(const std::uint64_t* words, std::size_t count, std::uint64_t* sum,
                  cudaStream_t stream);

void queue_noise(std::uint64_t* words, std::size_t count, cudaStream_t stream);

// Nothing but independent fused multiply-adds. Returns the number of operations.
template <class T>
double queue_multiply_adds(T* sink, int multiprocessors, cudaStream_t stream);

}  // namespace gpuharness::cuda

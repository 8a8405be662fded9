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

// Occupies the stream until `released` is set, or for `timeout_s`, after which it sets `gave_up`.
void queue_hold(volatile TimerSignals* signals, double timeout_s, cudaStream_t stream);

// Sets `clock_hz`, from one multiprocessor's cycles over 16 µs.
void queue_clock_probe(volatile TimerSignals* signals, cudaStream_t stream);

void queue_empty_kernel(cudaStream_t stream);

// Reads every byte of the memory, which must hold zeros. `bytes` is a multiple of 16.
void queue_read(void* zeros, std::size_t bytes, cudaStream_t stream);

// `bytes` is a multiple of 16.
void queue_copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream);

// Adds the memory's digest to `sum`.
void queue_digest(const void* memory, std::size_t bytes, std::uint64_t* sum, cudaStream_t stream);

// For 0.3 ms it loads each multiprocessor's schedulers, shared memory and loads unevenly, and
// leaves room for other blocks. It reads `words`, of which there are at least 2^18.
void queue_competitor(const std::uint32_t* words, int multiprocessors, cudaStream_t stream);

// Fills the words with random bits.
void queue_noise(std::uint64_t* words, std::size_t count, cudaStream_t stream);

// Nothing but independent fused multiply-adds. Returns the number of operations.
template <class T>
double queue_multiply_adds(T* sink, int multiprocessors, cudaStream_t stream);

enum class TensorFormat : std::uint8_t { tf32, f16, fp8 };

// Nothing but independent mma.sync instructions that sum in float32. Returns the number of
// operations, which is zero if the GPU or this build's code for it lacks the format.
double queue_tensor_products(TensorFormat format, float* sink, int multiprocessors,
                             cudaStream_t stream);

}  // namespace gpuharness::cuda

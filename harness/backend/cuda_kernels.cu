#include "harness/backend/cuda_kernels.hpp"

#include <algorithm>

#include "harness/backend/digest.hpp"

namespace gpuharness::cuda {
namespace {

constexpr int block_threads = 256;
constexpr int chains = 8;
constexpr int rounds = 8192;

__device__ std::uint64_t nanoseconds() {
  std::uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

// Returns just after a tick, so that a coarse timer costs no accuracy.
__device__ std::uint64_t wait_past(std::uint64_t time) {
  std::uint64_t now = nanoseconds();
  while (now <= time) now = nanoseconds();
  return now;
}

__global__ void harness_hold(volatile TimerSignals* signals, std::uint64_t patience_ns) {
  const std::uint64_t start = nanoseconds();
  while (signals->released == 0) {
    if (nanoseconds() - start > patience_ns) {
      signals->gave_up = 1;
      return;
    }
  }
}

__global__ void harness_clock_probe(volatile TimerSignals* signals) {
  const std::uint64_t start = wait_past(nanoseconds());
  const long long first_cycle = clock64();
  const std::uint64_t end = wait_past(start + 16'000);
  signals->clock_hz = 1e9 * static_cast<double>(clock64() - first_cycle) / (end - start);
}

__global__ void harness_digest(DigestedBytes bytes, std::uint64_t* sum) {
  const std::size_t stride = std::size_t{gridDim.x} * block_threads;
  const std::size_t first = blockIdx.x * block_threads + threadIdx.x;
  unsigned long long own = first == 0 ? bytes.terms_of_the_ends() : 0;
#pragma unroll 4
  for (std::size_t i = first; i < bytes.words; i += stride) own += bytes.term(i);
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_xor_sync(~0U, own, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(reinterpret_cast<unsigned long long*>(sum), own);
}

// Each warp changes at random between arithmetic, conflicting reads of shared memory, scattered
// reads of global memory, and waiting.
__global__ void harness_competitor(const volatile std::uint32_t* words) {
  __shared__ volatile std::uint32_t banks[32 * 32];
  const unsigned lane = threadIdx.x % 32;
  if (threadIdx.x < 32) banks[32 * lane] = lane;
  __syncthreads();
  const std::uint64_t end = nanoseconds() + 300'000;
  std::uint64_t choice = blockIdx.x * blockDim.x + threadIdx.x / 32;
  float values[chains] = {};
  while (nanoseconds() < end) {
    choice = digest_term(choice, 0);
    if (choice % 4 == 0) {
      for (int round = 0; round < 256; ++round) {
        for (float& value : values) value = fmaf(value, 0.5F, static_cast<float>(lane));
      }
    } else if (choice % 4 == 1) {
      for (int round = 0; round < 32; ++round) values[round % chains] += banks[32 * lane];
    } else if (choice % 4 == 2) {
      for (int i = 0; i < chains; ++i) values[i] += words[digest_term(choice, 32 * i + lane) >> 46];
    } else {
      wait_past(nanoseconds() + 1000);
    }
  }
  float sum = 0;
  for (const float value : values) sum += value;
  if (sum < 0) banks[0] = 0;  // never true, which the compiler cannot know
}

__global__ void harness_noise(std::uint64_t* words, std::size_t count) {
  const std::size_t stride = std::size_t{gridDim.x} * block_threads;
  for (std::size_t i = blockIdx.x * block_threads + threadIdx.x; i < count; i += stride) {
    words[i] = digest_term(0, i);
  }
}

template <class T>
__global__ void harness_multiply_adds(T* sink, T factor) {
  T values[chains];
  for (int i = 0; i < chains; ++i) values[i] = static_cast<T>(threadIdx.x + i);
#pragma unroll 64
  for (int round = 0; round < rounds; ++round) {
    for (T& value : values) value = fma(value, factor, T{0.25});
  }
  T sum = 0;
  for (const T value : values) sum += value;
  if (sum < 0) *sink = sum;  // never true, which the compiler cannot know
}

unsigned striding_blocks(std::size_t count) {
  return static_cast<unsigned>(std::min<std::size_t>(count / block_threads + 1, 4096));
}

}  // namespace

void queue_hold(volatile TimerSignals* signals, double patience_s, cudaStream_t stream) {
  harness_hold<<<1, 1, 0, stream>>>(signals, static_cast<std::uint64_t>(patience_s * 1e9));
}

void queue_clock_probe(volatile TimerSignals* signals, cudaStream_t stream) {
  harness_clock_probe<<<1, 1, 0, stream>>>(signals);
}

void queue_digest(const void* memory, std::size_t bytes, std::uint64_t* sum, cudaStream_t stream) {
  harness_digest<<<striding_blocks(bytes / 8), block_threads, 0, stream>>>({memory, bytes}, sum);
}

void queue_competitor(const std::uint32_t* words, int multiprocessors, cudaStream_t stream) {
  harness_competitor<<<multiprocessors, block_threads, 0, stream>>>(words);
}

void queue_noise(std::uint64_t* words, std::size_t count, cudaStream_t stream) {
  harness_noise<<<striding_blocks(count), block_threads, 0, stream>>>(words, count);
}

template <class T>
double queue_multiply_adds(T* sink, int multiprocessors, cudaStream_t stream) {
  const int blocks = 24 * multiprocessors;
  harness_multiply_adds<<<blocks, block_threads, 0, stream>>>(sink, T{0.9993});
  return 2.0 * chains * rounds * block_threads * blocks;
}

template double queue_multiply_adds(float*, int, cudaStream_t);
template double queue_multiply_adds(double*, int, cudaStream_t);

}  // namespace gpuharness::cuda

#include "harness/backend/cuda_kernels.hpp"

#include <algorithm>

#include "harness/backend/digest.hpp"

namespace gpuharness::cuda {
namespace {

constexpr int block_threads = 256;
constexpr int chains = 8;
constexpr int rounds = 8192;
constexpr int tensor_rounds = 512;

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

__global__ void harness_hold(volatile TimerSignals* signals, std::uint64_t timeout_ns) {
  const std::uint64_t start = nanoseconds();
  while (signals->released == 0) {
    if (nanoseconds() - start > timeout_ns) {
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

__global__ void harness_empty() {}

__global__ void harness_read(uint4* zeros, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i >= count) return;
  const uint4 item = zeros[i];
  if ((item.x | item.y | item.z | item.w) != 0) zeros[i] = {};  // keeps the load in the code
}

__global__ void harness_copy(uint4* to, const uint4* from, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < count) to[i] = from[i];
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

// Adds the product of a 16 x k and a k x 8 matrix to the warp's sums. k is 8 for TF32, 16 for half
// precision and 32 for fp8. Every register of both operands holds `bits`.
template <TensorFormat format>
__device__ void multiply_tiles([[maybe_unused]] float (&sums)[4], [[maybe_unused]] unsigned bits) {
#define GPUHARNESS_MMA(shape, types, operands)                                                 \
  asm volatile("mma.sync.aligned." shape ".row.col.f32." types ".f32 {%0,%1,%2,%3}, " operands \
               ", {%0,%1,%2,%3};"                                                              \
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                    \
               : "r"(bits))
#if __CUDA_ARCH__ >= 890
  if (format == TensorFormat::fp8)
    GPUHARNESS_MMA("m16n8k32", "e4m3.e4m3", "{%4,%4,%4,%4}, {%4,%4}");
#endif
#if __CUDA_ARCH__ >= 800
  if (format == TensorFormat::tf32)
    GPUHARNESS_MMA("m16n8k8", "tf32.tf32", "{%4,%4,%4,%4}, {%4,%4}");
  if (format == TensorFormat::f16) GPUHARNESS_MMA("m16n8k16", "f16.f16", "{%4,%4,%4,%4}, {%4,%4}");
#elif __CUDA_ARCH__ >= 750
  for (int half = 0; half < 2; ++half) GPUHARNESS_MMA("m16n8k8", "f16.f16", "{%4,%4}, {%4}");
#endif
#undef GPUHARNESS_MMA
}

// The operands are zeros, which draw the least power, so that no real product runs faster.
template <TensorFormat format>
__global__ void harness_tensor_products(float* sink, unsigned zero) {
  float sums[chains][4];
  for (int i = 0; i < 4 * chains; ++i) sums[i / 4][i % 4] = static_cast<float>(i);
#pragma unroll 4
  for (int round = 0; round < tensor_rounds; ++round) {
    for (auto& tile : sums) multiply_tiles<format>(tile, zero);
  }
  float total = 0;
  for (const auto& tile : sums) total += tile[0] + tile[1] + tile[2] + tile[3];
  if (total < 0) *sink = total;  // never true, which the compiler cannot know
}

// `first_architecture` is the first that has the format, such as 80 for compute capability 8.0.
template <TensorFormat format>
double queue_products_of_depth(int k, int first_architecture, float* sink, int blocks,
                               cudaStream_t stream) {
  cudaFuncAttributes code{};
  cudaFuncGetAttributes(&code, harness_tensor_products<format>);
  if (code.ptxVersion < first_architecture) return 0;
  harness_tensor_products<format><<<blocks, block_threads, 0, stream>>>(sink, 0);
  return 2.0 * 16 * 8 * k * chains * tensor_rounds * (block_threads / 32) * blocks;
}

unsigned covering_blocks(std::size_t count) {
  return static_cast<unsigned>(count / block_threads + 1);
}

unsigned striding_blocks(std::size_t count) {
  return static_cast<unsigned>(std::min<std::size_t>(count / block_threads + 1, 4096));
}

}  // namespace

void queue_hold(volatile TimerSignals* signals, double timeout_s, cudaStream_t stream) {
  harness_hold<<<1, 1, 0, stream>>>(signals, static_cast<std::uint64_t>(timeout_s * 1e9));
}

void queue_clock_probe(volatile TimerSignals* signals, cudaStream_t stream) {
  harness_clock_probe<<<1, 1, 0, stream>>>(signals);
}

void queue_empty_kernel(cudaStream_t stream) { harness_empty<<<1, 1, 0, stream>>>(); }

void queue_read(void* zeros, std::size_t bytes, cudaStream_t stream) {
  harness_read<<<covering_blocks(bytes / 16), block_threads, 0, stream>>>(
      static_cast<uint4*>(zeros), bytes / 16);
}

void queue_copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  harness_copy<<<covering_blocks(bytes / 16), block_threads, 0, stream>>>(
      static_cast<uint4*>(to), static_cast<const uint4*>(from), bytes / 16);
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

double queue_tensor_products(TensorFormat format, float* sink, int multiprocessors,
                             cudaStream_t stream) {
  const int blocks = 12 * multiprocessors;
  if (format == TensorFormat::tf32)
    return queue_products_of_depth<TensorFormat::tf32>(8, 80, sink, blocks, stream);
  if (format == TensorFormat::f16)
    return queue_products_of_depth<TensorFormat::f16>(16, 75, sink, blocks, stream);
  return queue_products_of_depth<TensorFormat::fp8>(32, 89, sink, blocks, stream);
}

template double queue_multiply_adds(float*, int, cudaStream_t);
template double queue_multiply_adds(double*, int, cudaStream_t);

}  // namespace gpuharness::cuda

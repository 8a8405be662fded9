#include <cuda_pipeline_primitives.h>

#include "tests/faults/races.hpp"

namespace faults {
namespace {

constexpr unsigned threads = BlockSums::threads;

// It lets the next kernel start at once, so that one must wait for these copies.
__global__ void stage(const float* x, float* staged) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  for (unsigned tile = 0; tile < BlockSums::tiles; ++tile) {
    const std::size_t i = (blockIdx.x * BlockSums::tiles + tile) * threads + threadIdx.x;
    staged[i] = x[i];
  }
}

// The last warp's sum, from 64 partial sums in shared memory.
template <Race race>
__device__ float warp_sum(volatile float* partial) {
  const unsigned lane = threadIdx.x;
  partial[lane] = partial[lane] + partial[lane + 32];
  if (race != Race::no_syncwarp) __syncwarp();
  float sum = partial[lane] + partial[lane ^ 16];
  const unsigned mask = race == Race::wrong_shuffle_mask ? 0xf : ~0U;
  if (race == Race::wrong_shuffle_mask && lane >= 4) return 0;
  for (int distance = 8; distance > 0; distance /= 2) sum += __shfl_down_sync(mask, sum, distance);
  return sum;
}

template <Race race>
__global__ void harness_block_sums(const float* x, float* y) {
  extern __shared__ float tile[];
#if __CUDA_ARCH__ >= 900
  if (race != Race::no_wait_for_a_launch) cudaGridDependencySynchronize();
#endif
  const unsigned t = threadIdx.x;
  float sum = 0;
  for (unsigned step = 0; step < BlockSums::tiles; ++step) {
    __pipeline_memcpy_async(&tile[t], &x[(blockIdx.x * BlockSums::tiles + step) * threads + t], 4);
    __pipeline_commit();
    if (race != Race::no_wait_for_a_copy) __pipeline_wait_prior(0);
    __syncthreads();
    sum += tile[threads - 1 - t];
    if (race != Race::reuses_a_tile) __syncthreads();
  }
  __pipeline_wait_prior(0);
  __syncthreads();
  tile[t] = sum;
  __syncthreads();
  if (t < 64) tile[t] += tile[t + 64] + tile[t + 128] + tile[t + 192];
  __syncthreads();
  if (t >= 32) return;
  sum = warp_sum<race>(tile);
  if (t == 0) y[blockIdx.x] = sum;
  if (race == Race::overruns_shared_memory && t == 0) tile[threads + blockDim.y] = sum;
}

}  // namespace

// The name of the second kernel starts as the harness's own do, which must not hide it.
gh::Launcher racing(Race race, const BlockSums& op, gh::Setup& setup) {
  using Kernel = void (*)(const float*, float*);
  const Kernel kernels[]{harness_block_sums<Race::none>,
                         harness_block_sums<Race::no_syncwarp>,
                         harness_block_sums<Race::reuses_a_tile>,
                         harness_block_sums<Race::wrong_shuffle_mask>,
                         harness_block_sums<Race::no_wait_for_a_copy>,
                         harness_block_sums<Race::no_wait_for_a_launch>,
                         harness_block_sums<Race::overruns_shared_memory>};
  const Kernel kernel = kernels[static_cast<int>(race)];
  cudaFuncAttributes compiled{};
  gh::check(cudaFuncGetAttributes(&compiled, kernel));
  const bool can_overlap = compiled.ptxVersion >= 90;
  if (race == Race::no_wait_for_a_launch && !can_overlap)
    throw gh::Unsupported{"dependent launches need sm_90"};

  return [=, staged = setup.scratch<float>(op.x.count)](gh::Launch& on) {
    const auto blocks = static_cast<unsigned>(op.blocks);
    stage<<<blocks, threads, 0, on.stream()>>>(on[op.x], staged);
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    // The overrun stays within the pages of shared memory that the block is given.
    const std::size_t shared = threads * sizeof(float) + 4;
    const cudaLaunchConfig_t config{blocks,      threads,  shared,
                                    on.stream(), &overlap, can_overlap ? 1U : 0U};
    gh::check(cudaLaunchKernelEx(&config, kernel, staged, on[op.y]));
  };
}

}  // namespace faults

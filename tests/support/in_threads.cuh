// Runs a function object in one GPU thread for each index.
#pragma once

#include <cstddef>

#include "gpuharness/launch.hpp"

namespace test {

template <class Work>
__global__ void in_threads(std::size_t count, Work work) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) work(i);
}

// Calls work(i) for each i below `count`.
template <class Work>
void launch_in_threads(std::size_t count, const Work& work, unsigned block_threads,
                       cudaStream_t stream) {
  in_threads<<<gh::blocks(count, block_threads), block_threads, 0, stream>>>(count, work);
}

}  // namespace test

#include <cuda/std/chrono>

#include "tests/faults/faults.hpp"

namespace faults {
namespace {

__global__ void triple(Fault fault, Arrays arrays) {
  const std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < arrays.n) compute(fault, arrays, i);
}

__global__ void spin_for_seconds(int seconds) {
  using Clock = cuda::std::chrono::system_clock;
  const auto end = Clock::now() + cuda::std::chrono::seconds{seconds};
  while (Clock::now() < end) {
  }
}

}  // namespace

gh::Launcher on_gpu(Fault fault, const Triple& op, const gh::Setup& setup) {
  return with_arrays(op, setup, [=](const Arrays& arrays, gh::Launch& on) {
    const auto stage = on.stage("triple");
    triple<<<gh::blocks(arrays.n, 256), 256, 0, on.stream()>>>(fault, arrays);
  });
}

void hang_on_gpu(const Triple& /*op*/, gh::Launch& on) {
  spin_for_seconds<<<1, 1, 0, on.stream()>>>(6);
}

void launch_too_many_threads(const Triple& /*op*/, gh::Launch& on) {
  spin_for_seconds<<<1, 2048, 0, on.stream()>>>(0);
}

gh::Launcher synchronising(const Triple& op, gh::Setup& setup) {
  return [right = on_gpu(Fault::none, op, setup)](gh::Launch& on) {
    right(on);
    gh::check(cudaStreamSynchronize(on.stream()));
  };
}

}  // namespace faults

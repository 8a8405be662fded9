#include <cstdio>
#include <cuda/std/chrono>
#include <memory>

#include "tests/faults/faults.hpp"

namespace faults {
namespace {

__global__ void triple(Fault fault, Arrays arrays) {
  const std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < arrays.n) compute(fault, arrays, i);
}

__global__ void spin_for(int microseconds) {
  using Clock = cuda::std::chrono::system_clock;
  const auto end = Clock::now() + cuda::std::chrono::microseconds{microseconds};
  while (Clock::now() < end) {
  }
}

__global__ void chatter() { printf("%200d\n", threadIdx.x); }

template <class T, class Destroy>
std::shared_ptr<T> owned(cudaError_t (*make)(T**, unsigned), unsigned flags, Destroy destroy) {
  T* object = nullptr;
  gh::check(make(&object, flags));
  return {object, destroy};
}

}  // namespace

gh::Launcher on_gpu(Fault fault, const Triple& op, const gh::Setup& setup) {
  return with_arrays(op, setup, [=](const Arrays& arrays, gh::Launch& on) {
    const auto stage = on.stage("triple");
    triple<<<gh::blocks(arrays.n, 256), 256, 0, on.stream()>>>(fault, arrays);
  });
}

void hang_on_gpu(const Triple& /*op*/, gh::Launch& on) {
  spin_for<<<1, 1, 0, on.stream()>>>(6'000'000);
}

void launch_too_many_threads(const Triple& /*op*/, gh::Launch& on) {
  spin_for<<<1, 2048, 0, on.stream()>>>(0);
}

void flood_from_gpu(const Triple& /*op*/, gh::Launch& on) {
  for (int round = 0; round < 20; ++round) {
    chatter<<<2, 256, 0, on.stream()>>>();
    gh::check(cudaStreamSynchronize(on.stream()));
  }
}

void skim_on_gpu(const Total& op, gh::Launch& on) {
  gh::check(cudaMemcpyAsync(on[op.sum], on[op.words], 8, cudaMemcpyDeviceToDevice, on.stream()));
}

gh::Launcher on_another_stream(bool waits, bool joins, const Triple& op, gh::Setup& setup) {
  const auto side = owned(cudaStreamCreateWithFlags, cudaStreamNonBlocking, cudaStreamDestroy);
  const auto event = owned(cudaEventCreateWithFlags, cudaEventDisableTiming, cudaEventDestroy);
  return with_arrays(op, setup, [=](const Arrays& arrays, gh::Launch& on) {
    const auto order = [&](cudaStream_t first, cudaStream_t second) {
      gh::check(cudaEventRecord(event.get(), first));
      gh::check(cudaStreamWaitEvent(second, event.get()));
    };
    if (waits) order(on.stream(), side.get());
    spin_for<<<1, 1, 0, side.get()>>>(30);
    triple<<<gh::blocks(arrays.n, 256), 256, 0, side.get()>>>(Fault::none, arrays);
    if (joins) order(side.get(), on.stream());
  });
}

gh::Launcher pinning_the_cache(const Triple& op, gh::Setup& setup) {
  constexpr std::size_t set_aside = 1 << 20;
  constexpr auto limit = cudaLimitPersistingL2CacheSize;
  cudaStreamAttrValue policy{};
  std::size_t found = 0;
  gh::check(cudaDeviceGetLimit(&found, limit));
  gh::check(cudaStreamGetAttribute(setup.stream(), cudaStreamAttributeAccessPolicyWindow, &policy));
  static const std::size_t at_first = found;
  if (found != at_first || policy.accessPolicyWindow.num_bytes != 0) {
    throw std::runtime_error{"an earlier case's cache policy is still in force"};
  }
  gh::check(cudaDeviceSetLimit(limit, at_first == 0 ? set_aside : 0));
  policy.accessPolicyWindow = {const_cast<float*>(setup[op.x]), 4 * op.n, 1,
                               cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  gh::check(cudaStreamSetAttribute(setup.stream(), cudaStreamAttributeAccessPolicyWindow, &policy));
  return on_gpu(Fault::none, op, setup);
}

gh::Launcher synchronising(const Triple& op, gh::Setup& setup) {
  return [right = on_gpu(Fault::none, op, setup)](gh::Launch& on) {
    right(on);
    gh::check(cudaStreamSynchronize(on.stream()));
  };
}

}  // namespace faults

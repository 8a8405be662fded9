#include <thrust/execution_policy.h>
#include <thrust/transform.h>
#include <cstdio>
#include <cuda/std/chrono>
#include <memory>
#include <vector>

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

struct Tripled {
  __device__ float operator()(float x) const { return 3 * x; }
};

__global__ void chatter() { printf("%200d\n", threadIdx.x); }

__global__ void rows(Way way, RowArrays arrays, std::size_t items) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < items) compute_item(way, arrays, i);
}

__global__ void add_each(const float* x, float* total, std::size_t n) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, x[i]);
}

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

// The side stream copies x into the scratch without waiting. All the rest is in order.
gh::Launcher reading_early(const Triple& op, gh::Setup& setup) {
  const auto side = owned(cudaStreamCreateWithFlags, cudaStreamNonBlocking, cudaStreamDestroy);
  const auto event = owned(cudaEventCreateWithFlags, cudaEventDisableTiming, cudaEventDestroy);
  return with_arrays(
      op, setup, [=, copy = setup.state<float>(op.n)](Arrays arrays, gh::Launch& on) {
        gh::check(cudaMemcpyAsync(copy, arrays.x, 4 * op.n, cudaMemcpyDeviceToDevice, side.get()));
        gh::check(cudaEventRecord(event.get(), side.get()));
        gh::check(cudaStreamWaitEvent(on.stream(), event.get()));
        arrays.x = copy;
        triple<<<gh::blocks(arrays.n, 256), 256, 0, on.stream()>>>(Fault::none, arrays);
      });
}

gh::Launcher forgetting_the_stream(const Triple& op, gh::Setup& setup) {
  return with_arrays(op, setup, [](const Arrays& arrays, gh::Launch& /*on*/) {
    triple<<<gh::blocks(arrays.n, 256), 256>>>(Fault::none, arrays);
  });
}

gh::Launcher with_habit(Habit habit, const Triple& op, gh::Setup& setup) {
  const std::size_t pageable_bytes = habit == Habit::copies_from_pageable ? 64 << 20 : 1;
  const auto pageable = std::make_shared<std::vector<char>>(pageable_bytes);
  return [=, right = on_gpu(Fault::none, op, setup),
          on_device = setup.scratch<char>(pageable_bytes)](gh::Launch& on) {
    void* memory = nullptr;
    right(on);
    switch (habit) {
      case Habit::synchronises:
        return gh::check(cudaStreamSynchronize(on.stream()));
      case Habit::uses_plain_thrust:
        thrust::transform(thrust::device, on[op.x], on[op.x] + op.n, on[op.y], Tripled{});
        return;
      case Habit::allocates_and_frees:
        gh::check(cudaMalloc(&memory, 1 << 20));
        return gh::check(cudaFree(memory));
      case Habit::allocates_in_the_stream:
        gh::check(cudaMallocAsync(&memory, 1 << 20, on.stream()));
        return gh::check(cudaFreeAsync(memory, on.stream()));
      case Habit::copies_from_pageable:
        return gh::check(cudaMemcpyAsync(on_device, pageable->data(), pageable_bytes,
                                         cudaMemcpyHostToDevice, on.stream()));
      case Habit::launches_2000_times:
        for (int launch = 0; launch < 2000; ++launch) spin_for<<<1, 1, 0, on.stream()>>>(0);
        return;
      case Habit::leaks_a_little:
        return gh::check(cudaMalloc(&memory, 1000));
      case Habit::leaks_much:
        return gh::check(cudaMalloc(&memory, 8 << 20));
      case Habit::leaks_in_the_stream:
        return gh::check(cudaMallocAsync(&memory, 1000, on.stream()));
    }
  };
}

void rows_on_gpu(Way way, const Rows& op, gh::Launch& on) {
  rows<<<gh::blocks(op.items, 32), 32, 0, on.stream()>>>(way, {op, on}, op.items);
}

void total_by_atomics(const Rows& op, gh::Launch& on) {
  gh::check(cudaMemsetAsync(on[op.y], 0, sizeof(float), on.stream()));
  add_each<<<gh::blocks(op.n, 256), 256, 0, on.stream()>>>(on[op.x], on[op.y], op.n);
}

}  // namespace faults

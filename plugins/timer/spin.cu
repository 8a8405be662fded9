// One thread watches the GPU's nanosecond clock, which shares nothing with the harness's events.
#include "plugins/timer/spin.hpp"

namespace timer {
namespace {

__device__ std::uint64_t now() {
  std::uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void spin_kernel(std::uint64_t nanoseconds, std::uint64_t* waited) {
  const std::uint64_t start = now();
  std::uint64_t elapsed = 0;
  while (elapsed < nanoseconds / 2) elapsed = now() - start;
  *waited = min(elapsed, nanoseconds / 2);
  while (elapsed < nanoseconds) elapsed = now() - start;
}

}  // namespace

void spin_on_gpu(const Spin& spin, gh::Launch& on) {
  spin_kernel<<<1, 1, 0, on.stream()>>>(spin.nanoseconds, on[spin.waited]);
}

}  // namespace timer

#include "gpuharness/plugin.hpp"

#include <algorithm>
#include <chrono>

#include "plugins/timer/spin.hpp"

namespace timer {
namespace {

void reference(const Spin& spin, gh::Reference& ref) {
  ref.expect_bits(spin.waited, 0, spin.nanoseconds / 2);
}

void spin_on_host(const Spin& spin, gh::Launch& on) {
  const auto start = std::chrono::steady_clock::now();
  std::uint64_t elapsed = 0;
  while (elapsed < spin.nanoseconds) {
    elapsed = std::chrono::nanoseconds{std::chrono::steady_clock::now() - start}.count();
  }
  *on[spin.waited] = std::min(elapsed, spin.nanoseconds / 2);
}

}  // namespace
}  // namespace timer

GPUHARNESS_PLUGIN(plugin, "timer") {
  plugin.operation<timer::Spin>("spin", timer::reference)
      .summary("waits for a known time, to check the timer")
      .cuda("kernel", GH_IF_CUDA(timer::spin_on_gpu))
      .host("host", timer::spin_on_host);
}

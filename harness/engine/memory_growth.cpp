#include "harness/engine/memory_growth.hpp"

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {

// The memory in use is that of the whole GPU, so a rise counts only if there is none in a pause of
// the same length.
void refuse_memory_growth(const std::function<void()>& launch, Backend& backend) {
  using Clock = std::chrono::steady_clock;
  constexpr int convincing_rises = 12;  // other processes that are starting can cause a few
  const auto deadline = Clock::now() + std::chrono::seconds{5};
  int rises = 0;
  Footprint before = backend.footprint();
  for (std::size_t launches = 1; rises > 0 || Clock::now() < deadline;) {
    const auto start = Clock::now();
    for (std::size_t i = 0; i < launches; ++i) launch();
    backend.synchronise();
    const auto duration = Clock::now() - start;
    const Footprint after = backend.footprint();
    std::this_thread::sleep_for(duration);
    if (after == before || after != backend.footprint()) return;

    const std::int64_t growth = after.used_bytes - before.used_bytes;
    if (growth < 0 || (growth == 0 && Clock::now() > deadline)) return;
    if (growth == 0) {
      launches *= 2;
    } else if (++rises == convincing_rises) {
      throw CaseFailure{
          fmt::format("it leaks GPU memory: the memory in use grew by {} in {} of its launches",
                      format_bytes(static_cast<double>(growth)), launches),
          {"Free what a launch allocates, or take it once in the set-up, with setup.scratch."}};
    }
    before = after;
  }
}

}  // namespace gpuharness

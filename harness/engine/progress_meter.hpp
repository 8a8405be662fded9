// Passes on the progress reports of one launch, a few times a second.
#pragma once

#include <chrono>
#include <optional>

#include "harness/common/progress.hpp"

namespace gpuharness {

class ProgressMeter {
 public:
  // A count that does not grow is dropped, so that a launch which is stuck in a loop times out.
  void advance(std::uint64_t done, std::uint64_t total) {
    const auto now = Clock::now();
    if (!first_) first_ = last_ = now;
    if (done <= done_ || done > total || now - last_ < std::chrono::milliseconds{200}) return;
    done_ = done;
    last_ = now;
    report_progress({done, total, std::chrono::duration<double>{now - *first_}.count()});
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Clock::time_point> first_;
  Clock::time_point last_;
  std::uint64_t done_ = 0;
};

}  // namespace gpuharness

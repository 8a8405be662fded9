// A job whose true time is known, for checking the timer on the machine at hand.
#pragma once

#include <cstdint>

#include "gpuharness/launch.hpp"
#include "gpuharness/problem.hpp"

namespace timer {

struct Spin {
  explicit Spin(gh::Problem& p)
      : nanoseconds{1000 * p.size("us", 10, "microseconds to spin", {0, 1'000'000})},
        waited{p.output<std::uint64_t>("waited", 1)} {}

  std::uint64_t nanoseconds;
  // The nanoseconds that had passed at half time. A store at the end would lengthen the kernel.
  gh::Output<std::uint64_t> waited;
};

void spin_on_gpu(const Spin& spin, gh::Launch& on);

}  // namespace timer

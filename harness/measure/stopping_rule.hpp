// When there are enough samples.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "harness/results/records.hpp"

namespace gpuharness {

struct TimingRule {
  static constexpr std::int64_t fewest_samples = 6;  // the fewest with a 95% interval
  static constexpr std::int64_t most_samples = 500;
  // The timer ticks coarsely, so a handful of samples can agree by luck.
  static constexpr std::size_t samples_to_trust = 50;

  std::size_t min_samples = 10;  // these are taken however long they need
  double budget_s = 0.25;        // wall time
  double precision = 0.005;      // of each end of the median's interval, relative to the median
  bool interleave = false;       // the variants of a problem take their samples in turns
  bool graph = false;            // also time a batch as a CUDA graph
  bool cold_only = false;        // measure no stages, warm time or launch call
  TimingMethod method = TimingMethod::cupti;  // the one to try first on a GPU

  // Why sampling should stop, or nothing while it should go on. Samples that have not settled may
  // overrun the budget.
  [[nodiscard]] std::optional<StopReason> verdict(std::span<const double> samples,
                                                  double elapsed_s) const;

  // How many more samples to take before asking again.
  [[nodiscard]] std::size_t next_batch(std::size_t taken, double elapsed_s) const;
};

}  // namespace gpuharness

// Times a variant: cold samples for the headline, then its launch call, then warm batches.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/measure/stopping_rule.hpp"
#include "harness/measure/timed_variant.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

struct Timed {
  Timing timing;
  double empty_kernel_s = 0;                // what the same method measures for no work
  std::optional<std::string> why_no_cupti;  // if it had to be timed with events
  bool has_own_stream = false;
  std::optional<std::string> why_no_graph;
};

// The variants' cold samples take turns, in an order that changes each round, so that a drift of
// the machine affects them all alike. Every cold launch is checked if that is cheap, and the last
// launch of each pass always is. If CUPTI turns out to miss some of a variant's work, the timing
// starts again with events for that variant. If one turns out to wait for the GPU, it starts again
// without the hold. `current` is the index of the variant that an exception is about.
std::vector<Timed> time_variants(const std::vector<TimedVariant>& variants, Timeline& timeline,
                                 const TimingRule& rule, std::size_t& current);

}  // namespace gpuharness

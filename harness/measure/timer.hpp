// Times a variant: cold samples for the headline, then its stages, then warm batches.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/measure/stopping_rule.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

// Told of a launch's stages, which may nest.
class StageListener {
 public:
  virtual ~StageListener() = default;
  virtual void begin_stage(const char* name) = 0;
  virtual void end_stage() = 0;
};

struct TimedVariant {
  std::function<void()> reset;  // poisons the outputs and restores what a launch overwrites
  std::function<void()> evict_cache;
  std::function<void(StageListener*)> launch;  // the listener may be null
  std::function<void()> check;                 // judges the last launch
  std::function<void()> check_if_changed;      // judges it if that is cheap
  bool synchronises = false;
  bool in_place = false;
  bool has_stages = false;
};

struct Timed {
  Timing timing;
  std::optional<std::string> why_no_graph;
};

// The variants' cold samples take turns, in an order that changes each round, so that a drift of
// the machine falls on all alike. Every cold launch is checked if that is cheap, and the last
// launch of each pass always. If a variant turns out to wait for the GPU, the timing starts again
// without its hold. `current` is the index of the variant that an exception is about.
std::vector<Timed> time_variants(std::vector<TimedVariant> variants, Timeline& timeline,
                                 const TimingRule& rule, std::size_t& current);

// The time that is measured when nothing is launched.
double timer_overhead_s(Timeline& timeline);

}  // namespace gpuharness

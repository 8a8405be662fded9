// Times launches behind the hold, from a trace or between two marks of the timeline.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/measure/traced_time.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

// The launch waited for the GPU while the stream was held.
struct HoldGaveUp : std::exception {};

// How one variant is timed.
struct TimingMode {
  TimingMethod method = TimingMethod::clock;
  bool is_held = false;
};

// One timed launch, or one batch of launches.
struct Lap {
  double seconds = 0;  // by its method. With CUPTI it is known only after Stopwatch::read()
  Named<double> stages;
  double marked_s = 0;  // between the timeline's two marks
  double host_s = 0;    // that it took to queue the work
  // Only a framework with its own stream is traced without the hold. It queues host functions to
  // learn that its work has ended, and those are no part of that work.
  bool is_held = true;
  MarkPair calls;
  std::vector<MarkedStage> staged_calls;
};

// To the nanosecond, which is finer than any timer here, and never zero.
double rounded_time(double seconds);

class Stopwatch {
 public:
  // Queues the work. It tells the listener of its stages, unless that is null.
  using Queue = std::function<void(StageListener*)>;

  explicit Stopwatch(Timeline& timeline) : timeline_{timeline} {}

  // Must come before a lap with CUPTI. Throws Unsupported, with the reason.
  void open_tracer();
  [[nodiscard]] Timeline& timeline() const { return timeline_; }

  // Waits for the work. Stages cost time unless the method is CUPTI. Throws HoldGaveUp.
  [[nodiscard]] Lap time(TimingMode mode, const Queue& queue, bool with_stages = false);

  // Fetches the records of all the laps since the last time. Once for many laps is enough.
  void collect();
  // Completes laps that were timed with CUPTI before the last collect(). Throws Untraceable.
  void read(std::span<Lap> laps) const;

 private:
  Timeline& timeline_;
  std::unique_ptr<Tracer> tracer_;
  Trace trace_;
};

// Throws Untraceable if the events around most of these laps saw work that their records do not
// hold. That catches what no list of calls can, such as a kernel that another kernel launches.
void check_against_events(std::span<const Lap> laps, std::size_t laps_per_sample);

}  // namespace gpuharness

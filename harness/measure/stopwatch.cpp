#include "harness/measure/stopwatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "harness/common/text.hpp"
#include "harness/stats/statistics.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t most_held_marks = 256;  // the driver's queue is about 1,000 deep

// Events add about 2.3 µs to a kernel on an H100, and more to a copy or a graph. The share allows
// for the difference between the two clocks.
constexpr double most_event_cost_s = 10e-6;
constexpr double most_clock_difference = 0.005;

}  // namespace

double rounded_time(double seconds) { return std::max(std::round(seconds * 1e9), 1.0) / 1e9; }

void Stopwatch::open_tracer() {
  if (!tracer_) tracer_ = timeline_.open_tracer();
}

Lap Stopwatch::time(TimingMode mode, const Queue& queue, bool with_stages) {
  const bool is_traced = mode.method == TimingMethod::cupti;
  if (tracer_) tracer_->set_recording(is_traced);
  StageMarks marks{[&]() -> std::uint64_t {
    if (is_traced) return tracer_->mark();
    const std::size_t number = timeline_.mark();
    if (number == most_held_marks) timeline_.release();
    return number;
  }};

  Lap lap;
  lap.is_held = mode.is_held;
  const TimedRegion region{timeline_, mode.is_held ? longest_hold_s : 0};
  if (is_traced) lap.calls.start = tracer_->mark();
  const std::size_t start = timeline_.mark();
  const auto called = std::chrono::steady_clock::now();
  queue(with_stages ? &marks : nullptr);
  const auto returned = std::chrono::steady_clock::now();
  const std::size_t end = timeline_.mark();
  if (is_traced) lap.calls.end = tracer_->mark();
  if (!timeline_.finish()) throw HoldGaveUp{};

  lap.host_s = std::chrono::duration<double>{returned - called}.count();
  lap.marked_s = timeline_.seconds_between(start, end);
  if (is_traced) {
    lap.staged_calls = marks.stages();
    return lap;
  }
  lap.seconds = lap.marked_s;
  for (const MarkedStage& stage : marks.stages())
    entry(lap.stages, stage.name) += timeline_.seconds_between(stage.marks.start, stage.marks.end);
  return lap;
}

void Stopwatch::collect() {
  if (tracer_) trace_ = tracer_->collect();
}

void Stopwatch::read(std::span<Lap> laps) const {
  for (Lap& lap : laps) {
    lap.seconds =
        lap.is_held ? traced_seconds(trace_, lap.calls) : recorded_seconds(trace_, lap.calls);
    lap.stages = traced_stages(trace_, std::exchange(lap.staged_calls, {}));
  }
}

void check_against_events(std::span<const Lap> laps, std::size_t laps_per_sample) {
  std::vector<double> unrecorded(laps.size() / laps_per_sample);
  for (std::size_t i = 0; i < laps.size(); ++i) {
    const double gap_s = laps[i].marked_s - (1 + most_clock_difference) * laps[i].seconds;
    unrecorded.at(i / laps_per_sample) += gap_s / static_cast<double>(laps_per_sample);
  }
  if (const double gap_s = median(unrecorded); gap_s > most_event_cost_s) {
    throw Untraceable{fmt::format("the stream is busy for {} longer than CUPTI's records show",
                                  format_seconds(gap_s))};
  }
}

}  // namespace gpuharness

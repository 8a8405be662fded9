#include "harness/measure/timer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include "harness/common/errors.hpp"
#include "harness/measure/batch.hpp"
#include "harness/measure/nvtx.hpp"
#include "harness/measure/statistics.hpp"

namespace gpuharness {
namespace {

constexpr double throttled_below = 0.75;  // of the fastest clock seen
constexpr std::uint64_t most_dropped = 50;
constexpr std::chrono::milliseconds cooling_pause{10};
// Events fall on a raster of about 0.2 µs, and the median of single launches jumps between its
// lines. So a sample is the mean of enough launches, each timed alone, to last about this long.
constexpr double shortest_sample_s = 100e-6;
constexpr double most_sample_launches = 8;
constexpr double warm_batch_s = 2e-3;
constexpr double most_warm_launches = 200;
constexpr std::size_t most_held_marks = 256;  // the driver's queue is about 1,000 deep

// One stretch of a timeline. A held stream is released however the stretch ends.
class Stretch {
 public:
  Stretch(Timeline& timeline, const Subject& subject) : timeline_{timeline} {
    timeline_.begin(!subject.synchronises);
  }
  ~Stretch() { timeline_.release(); }
  Stretch(const Stretch&) = delete;
  Stretch& operator=(const Stretch&) = delete;

  void finish() {
    if (timeline_.finish()) return;
    throw CaseFailure{
        "the launch waited for the GPU while the timer held the stream",
        {"A variant that synchronises, allocates, or queues more launches than the driver holds",
         "must declare it: register it with {.synchronises = true}."}};
  }

 private:
  Timeline& timeline_;
};

// To the nanosecond, which is finer than any timer here, and never zero.
double rounded(double seconds) { return std::max(std::round(seconds * 1e9), 1.0) / 1e9; }

// Only the first launch waits behind the hold, so any number fit.
double time_launches(const Subject& subject, Timeline& timeline, std::size_t launches) {
  Stretch stretch{timeline, subject};
  const std::size_t start = timeline.mark();
  for (std::size_t i = 0; i < launches; ++i) {
    if (i == 1) timeline.release();
    subject.launch(nullptr);
  }
  const std::size_t end = timeline.mark();
  stretch.finish();
  return rounded(timeline.seconds_between(start, end) / static_cast<double>(launches));
}

// A GPU that stays throttled is measured as it is, and the record says so.
double cold_launch(const Subject& subject, Timeline& timeline, Timing& timing) {
  while (true) {
    subject.reset();
    subject.evict_cache();
    const double seconds = time_launches(subject, timeline, 1);
    if (timeline.clock_share() >= throttled_below) return seconds;
    if (timing.throttled_dropped == most_dropped) {
      ++timing.throttled_kept;
      return seconds;
    }
    ++timing.throttled_dropped;
    std::this_thread::sleep_for(cooling_pause);
  }
}

void time_cold(const Subject& subject, Timeline& timeline, const TimingRule& rule, Timing& timing) {
  const NvtxRange range{"cold"};
  std::vector<double>& samples = timing.samples_s;
  const auto start = std::chrono::steady_clock::now();
  const auto elapsed_s = [&] {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  };
  if (timing.held) {
    const double fitting = shortest_sample_s / cold_launch(subject, timeline, timing);
    timing.sample_launches =
        static_cast<std::uint64_t>(std::clamp(fitting, 1.0, most_sample_launches));
  }
  const auto sample = [&] {
    double sum = 0;
    for (std::uint64_t i = 0; i < timing.sample_launches; ++i)
      sum += cold_launch(subject, timeline, timing);
    return samples.emplace_back(rounded(sum / static_cast<double>(timing.sample_launches)));
  };
  std::optional<StopReason> stop;
  while (!stop) {
    run_batch(rule.next_batch(samples.size(), elapsed_s()), sample);
    stop = rule.verdict(samples, elapsed_s());
  }
  timing.stopped_by = *stop;
  timing.median_s = median(samples);
  timing.ci95_s = median_interval(samples);
}

class StageMarks final : public StageListener {
 public:
  explicit StageMarks(Timeline& timeline) : timeline_{timeline} {}

  void begin_stage(const char* name) override {
    open_.push_back(spans_.size());
    const std::size_t start = mark();
    spans_.push_back({name, start, start});
  }

  void end_stage() override {
    if (open_.empty()) return;
    spans_[open_.back()].end = mark();
    open_.pop_back();
  }

  // A stage that occurs several times has the sum of its times.
  [[nodiscard]] Named<double> seconds() const {
    Named<double> totals;
    for (const Span& span : spans_) {
      entry(totals, span.name) += timeline_.seconds_between(span.start, span.end);
    }
    return totals;
  }

 private:
  struct Span {
    std::string name;
    std::size_t start;
    std::size_t end;
  };

  std::size_t mark() {
    const std::size_t number = timeline_.mark();
    if (number == most_held_marks) timeline_.release();
    return number;
  }

  Timeline& timeline_;
  std::vector<Span> spans_;
  std::vector<std::size_t> open_;
};

void time_stages(const Subject& subject, Timeline& timeline, int passes, Timing& timing) {
  const NvtxRange range{"stages"};
  Named<std::vector<double>> samples;
  for (int pass = 0; pass < passes; ++pass) {
    subject.reset();
    subject.evict_cache();
    StageMarks marks{timeline};
    Stretch stretch{timeline, subject};
    subject.launch(&marks);
    stretch.finish();
    for (const auto& [name, seconds] : marks.seconds()) entry(samples, name).push_back(seconds);
  }
  for (const auto& [name, times] : samples)
    timing.stages.emplace_back(name, rounded(median(times)));
}

// An in-place variant needs its input back before each launch, so its batches have one launch.
void time_warm(const Subject& subject, Timeline& timeline, int passes, Timing& timing) {
  const NvtxRange range{"warm"};
  const double fitting = std::clamp(warm_batch_s / timing.median_s, 1.0, most_warm_launches);
  timing.warm_launches = subject.in_place ? 1 : static_cast<std::size_t>(fitting);
  std::vector<double> samples;
  subject.reset();
  subject.launch(nullptr);
  run_batch(static_cast<std::size_t>(passes), [&] {
    if (subject.in_place) subject.reset();
    return samples.emplace_back(time_launches(subject, timeline, timing.warm_launches));
  });
  timing.warm_s = median(samples);
}

}  // namespace

Timing time_subject(const Subject& subject, Timeline& timeline, const TimingRule& rule) {
  Timing timing;
  timing.held = timeline.can_hold() && !subject.synchronises;
  time_cold(subject, timeline, rule, timing);
  subject.check();
  const int passes = timing.median_s > 0.01 ? 1 : 5;
  if (subject.has_stages) {
    time_stages(subject, timeline, passes, timing);
    subject.check();
  }
  time_warm(subject, timeline, passes, timing);
  subject.check();
  return timing;
}

}  // namespace gpuharness

#include "harness/measure/timer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "harness/common/errors.hpp"
#include "harness/measure/nvtx.hpp"
#include "harness/measure/stage_marks.hpp"
#include "harness/stats/statistics.hpp"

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

// The launch waited for the GPU while the stream was held.
struct HoldGaveUp : std::exception {};

void finish(Timeline& timeline) {
  if (!timeline.finish()) throw HoldGaveUp{};
}

double hold_for(const TimedVariant& variant) { return variant.synchronises ? 0 : longest_hold_s; }

// To the nanosecond, which is finer than any timer here, and never zero.
double rounded(double seconds) { return std::max(std::round(seconds * 1e9), 1.0) / 1e9; }

template <class Queue>
double time_queued(const TimedVariant& variant, Timeline& timeline, const Queue& queue) {
  const TimedRegion region{timeline, hold_for(variant)};
  const std::size_t start = timeline.mark();
  queue();
  const std::size_t end = timeline.mark();
  finish(timeline);
  return timeline.seconds_between(start, end);
}

// Only the first launch waits behind the hold, so any number fit.
void queue_launches(const TimedVariant& variant, Timeline& timeline, std::size_t launches) {
  for (std::size_t i = 0; i < launches; ++i) {
    if (i == 1) timeline.release();
    variant.launch(nullptr);
  }
}

// A GPU that stays throttled is measured as it is, and the record says so.
double cold_launch(const TimedVariant& variant, Timeline& timeline, Timing& timing) {
  while (true) {
    variant.reset();
    variant.evict_cache();
    const double seconds =
        rounded(time_queued(variant, timeline, [&] { variant.launch(nullptr); }));
    variant.check_if_changed();
    if (timeline.clock_share() >= throttled_below) return seconds;
    if (timing.throttled_dropped == most_dropped) {
      ++timing.throttled_kept;
      return seconds;
    }
    ++timing.throttled_dropped;
    std::this_thread::sleep_for(cooling_pause);
  }
}

// The first launch of a held variant also shows how many a sample needs.
void cold_sample(const TimedVariant& variant, Timeline& timeline, Timing& timing) {
  double sum = cold_launch(variant, timeline, timing);
  if (timing.held && timing.samples_s.empty()) {
    timing.sample_launches =
        static_cast<std::uint64_t>(std::clamp(shortest_sample_s / sum, 1.0, most_sample_launches));
  }
  for (std::uint64_t i = 1; i < timing.sample_launches; ++i)
    sum += cold_launch(variant, timeline, timing);
  timing.samples_s.push_back(rounded(sum / static_cast<double>(timing.sample_launches)));
}

void time_cold(std::span<const TimedVariant> variants, Timeline& timeline, const TimingRule& rule,
               std::vector<Timed>& times, std::size_t& current) {
  const NvtxRange range{"cold"};
  const auto start = std::chrono::steady_clock::now();
  const auto elapsed_each_s = [&] {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return elapsed.count() / static_cast<double>(variants.size());
  };
  std::vector<std::size_t> order(variants.size());
  std::iota(order.begin(), order.end(), 0);
  std::minstd_rand shuffler;
  const auto round = [&] {
    std::ranges::shuffle(order, shuffler);
    for (const std::size_t next : order) {
      current = next;
      cold_sample(variants[next], timeline, times[next].timing);
    }
  };
  const auto has_enough = [&](Timed& timed) {
    const auto stop = rule.verdict(timed.timing.samples_s, elapsed_each_s());
    timed.timing.stopped_by = stop.value_or(StopReason::budget);
    return stop.has_value();
  };
  while (!std::ranges::all_of(times, has_enough)) {
    const std::size_t rounds = rule.next_batch(times[0].timing.samples_s.size(), elapsed_each_s());
    for (std::size_t i = 0; i < rounds; ++i) round();
  }
}

void time_stages(const TimedVariant& variant, Timeline& timeline, int passes, Timing& timing) {
  const NvtxRange range{"stages"};
  Named<std::vector<double>> samples;
  for (int pass = 0; pass < passes; ++pass) {
    variant.reset();
    variant.evict_cache();
    StageMarks marks{timeline};
    const TimedRegion region{timeline, hold_for(variant)};
    variant.launch(&marks);
    finish(timeline);
    for (const auto& [name, seconds] : marks.seconds()) entry(samples, name).push_back(seconds);
  }
  for (const auto& [name, times] : samples)
    timing.stages.emplace_back(name, rounded(median(times)));
}

// An in-place variant needs its input back before each launch, so its batches have one launch. A
// graph is launched once only, since a variant may count its launches on the host.
double time_batches(const TimedVariant& variant, Timeline& timeline, int passes,
                    std::size_t launches, bool as_graph) {
  const NvtxRange range{as_graph ? "graph" : "warm"};
  const std::function<void()> batch = [&] { queue_launches(variant, timeline, launches); };
  std::vector<double> samples;
  variant.reset();
  if (!as_graph) variant.launch(nullptr);
  for (int pass = 0; pass < passes; ++pass) {
    if (variant.in_place) variant.reset();
    const double seconds =
        time_queued(variant, timeline, as_graph ? timeline.record_graph(batch) : batch);
    samples.push_back(rounded(seconds / static_cast<double>(launches)));
  }
  variant.check();
  return median(samples);
}

void time_the_rest(const TimedVariant& variant, Timeline& timeline, const TimingRule& rule,
                   Timed& timed) {
  Timing& timing = timed.timing;
  timing.median_s = median(timing.samples_s);
  timing.ci95_s = median_interval(timing.samples_s);
  variant.check();
  if (rule.cold_only) return;
  const int passes = timing.median_s > 0.01 ? 1 : 5;
  if (variant.has_stages) {
    time_stages(variant, timeline, passes, timing);
    variant.check();
  }
  const double fitting = std::clamp(warm_batch_s / timing.median_s, 1.0, most_warm_launches);
  timing.warm_launches = variant.in_place ? 1 : static_cast<std::size_t>(fitting);
  timing.warm_s = time_batches(variant, timeline, passes, timing.warm_launches, false);
  if (!rule.graph || variant.synchronises) return;
  try {
    timing.graph_s = time_batches(variant, timeline, passes, timing.warm_launches, true);
  } catch (const Unsupported& cause) {
    timed.why_no_graph = cause.what();
  }
}

std::vector<Timed> time_all(std::span<const TimedVariant> variants, Timeline& timeline,
                            const TimingRule& rule, std::size_t& current) {
  std::vector<Timed> times(variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i) {
    times[i].timing.held = timeline.can_hold() && !variants[i].synchronises;
    times[i].timing.interleaved = variants.size() > 1;
  }
  time_cold(variants, timeline, rule, times, current);
  for (current = 0; current < variants.size(); ++current) {
    time_the_rest(variants[current], timeline, rule, times[current]);
  }
  return times;
}

}  // namespace

std::vector<Timed> time_variants(std::vector<TimedVariant> variants, Timeline& timeline,
                                 const TimingRule& rule, std::size_t& current) {
  while (true) {
    try {
      return time_all(variants, timeline, rule, current);
    } catch (const HoldGaveUp&) {
      variants[current].synchronises = true;
    }
  }
}

double timer_overhead_s(Timeline& timeline) {
  std::vector<double> times;
  for (int attempt = 0; attempt < 5; ++attempt) {
    const TimedRegion region{timeline, longest_hold_s};
    const std::size_t start = timeline.mark();
    const std::size_t end = timeline.mark();
    [[maybe_unused]] const bool was_held = timeline.finish();
    times.push_back(timeline.seconds_between(start, end));
  }
  return std::ranges::min(times);
}

}  // namespace gpuharness

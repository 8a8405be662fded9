#include "harness/measure/cold_samples.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "harness/stats/settling.hpp"
#include "harness/stats/statistics.hpp"

namespace gpuharness {
namespace {

constexpr double throttled_below = 0.75;  // of the fastest clock seen
constexpr std::uint64_t most_dropped = 50;
constexpr std::chrono::milliseconds cooling_pause{10};

// A GPU's times fall into clusters, and the median of single launches would jump between them. So a
// sample is the mean of enough launches, each timed alone, to last about this long.
constexpr double shortest_sample_s = 100e-6;
constexpr double most_sample_launches = 8;

// The stages of the slowest launch that is no slower than the median, so that they fit within it.
Named<double> typical_stages(std::span<const Lap> laps, double median_s) {
  const Lap* typical = &*std::ranges::min_element(laps, {}, &Lap::seconds);
  for (const Lap& lap : laps) {
    if (lap.seconds > typical->seconds && lap.seconds <= median_s) typical = &lap;
  }
  Named<double> stages = typical->stages;
  for (auto& [name, seconds] : stages) seconds = rounded_time(seconds);
  return stages;
}

}  // namespace

ColdSamples::ColdSamples(const TimedVariant& variant, TimingMode mode, const TimingRule& rule,
                         Stopwatch& stopwatch)
    : variant_{variant}, mode_{mode}, rule_{rule}, stopwatch_{stopwatch} {
  timing_.method = mode.method;
  timing_.held = mode.is_held;
}

// A GPU that stays throttled is measured as it is, and the record says so.
void ColdSamples::take_lap() {
  const bool with_stages = mode_.method == TimingMethod::cupti && !rule_.cold_only;
  while (true) {
    variant_.reset();
    variant_.evict_cache();
    laps_.push_back(stopwatch_.time(mode_, variant_.launch, with_stages));
    variant_.check_if_changed();
    if (stopwatch_.timeline().clock_share() >= throttled_below) return;
    if (timing_.throttled_dropped == most_dropped) {
      ++timing_.throttled_kept;
      return;
    }
    laps_.pop_back();
    ++timing_.throttled_dropped;
    std::this_thread::sleep_for(cooling_pause);
  }
}

// The first launch of a held variant also shows how many launches a sample needs.
void ColdSamples::take_sample() {
  take_lap();
  if (mode_.is_held && laps_.size() == 1) {
    timing_.sample_launches = static_cast<std::uint64_t>(
        std::clamp(shortest_sample_s / rounded_time(laps_[0].marked_s), 1.0, most_sample_launches));
  }
  for (std::uint64_t i = 1; i < timing_.sample_launches; ++i) take_lap();
}

void ColdSamples::read_new_samples() {
  const std::size_t each = timing_.sample_launches;
  auto unread = std::span{laps_}.subspan(timing_.samples_s.size() * each);
  if (mode_.method == TimingMethod::cupti) {
    stopwatch_.read(unread);
    if (!variant_.has_own_stream) check_against_events(laps_, each);
  }
  for (; !unread.empty(); unread = unread.subspan(each)) {
    double sum = 0;
    for (const Lap& lap : unread.first(each)) sum += lap.seconds;
    timing_.samples_s.push_back(rounded_time(sum / static_cast<double>(each)));
  }
}

Timing ColdSamples::summary() const {
  const Settling settling{samples()};
  Timing timing = timing_;
  timing.settled = settling.has_settled();
  timing.warm_up_samples = std::min(settling.warm_up(), samples().size() - rule_.min_samples);
  const auto kept = samples().subspan(timing.warm_up_samples);
  timing.samples_s.assign(kept.begin(), kept.end());
  timing.median_s = median(kept);
  timing.ci95_s = median_interval(kept);
  if (!timing.settled) {
    const auto [low, high] = std::minmax(
        {timing.ci95_s[0], timing.ci95_s[1], settling.first_level(), settling.last_level()});
    timing.ci95_s = {low, high};
  }
  timing.stages = typical_stages(
      std::span{laps_}.subspan(timing.warm_up_samples * timing.sample_launches), timing.median_s);
  return timing;
}

}  // namespace gpuharness

#include "harness/measure/timer.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <random>

#include "harness/common/errors.hpp"
#include "harness/measure/cold_samples.hpp"
#include "harness/measure/nvtx.hpp"
#include "harness/stats/statistics.hpp"

namespace gpuharness {
namespace {

constexpr double warm_batch_s = 2e-3;
constexpr double most_warm_launches = 200;

double median_over(const std::vector<Lap>& laps, double Lap::* figure) {
  std::vector<double> values(laps.size());
  std::ranges::transform(laps, values.begin(), figure);
  return median(values);
}

// The measurements that follow a variant's cold samples. Each is the median of a few passes.
class LaterPasses {
 public:
  LaterPasses(const TimedVariant& variant, TimingMode mode, Stopwatch& stopwatch, double cold_s)
      : variant_{variant}, mode_{mode}, stopwatch_{stopwatch}, passes_{cold_s > 0.01 ? 1U : 5U} {}

  [[nodiscard]] double empty_kernel_s() const {
    const auto queue = [&](StageListener*) { stopwatch_.timeline().queue_empty_kernel(); };
    std::vector<Lap> laps(5);
    for (Lap& lap : laps) lap = stopwatch_.time({mode_.method, true}, queue);
    complete(laps, mode_);
    return std::ranges::min_element(laps, {}, &Lap::seconds)->seconds;
  }

  [[nodiscard]] Named<double> stages_between_marks() const {
    const NvtxRange range{"stages"};
    Named<std::vector<double>> samples;
    for (const Lap& lap : untraced_cold_laps(true)) {
      for (const auto& [name, seconds] : lap.stages) entry(samples, name).push_back(seconds);
    }
    Named<double> stages;
    for (const auto& [name, times] : samples)
      stages.emplace_back(name, rounded_time(median(times)));
    return stages;
  }

  [[nodiscard]] double launch_call_s() const {
    const NvtxRange range{"launch call"};
    return rounded_time(median_over(untraced_cold_laps(false), &Lap::host_s));
  }

  // Tracing would slow a batch down, and the cost of two events is small beside it. A graph is
  // launched once only, since a variant may count its launches on the host.
  [[nodiscard]] double warm_s(std::size_t launches, bool as_graph) const {
    const NvtxRange range{as_graph ? "graph" : "warm"};
    const TimingMode mode = launches == 1 ? mode_ : untraced();
    const std::function<void()> batch = [&] {
      for (std::size_t i = 0; i < launches; ++i) {
        if (i == 1) stopwatch_.timeline().release();  // the driver's queue could not hold them all
        variant_.launch(nullptr);
      }
    };
    variant_.reset();
    if (!as_graph) variant_.launch(nullptr);
    std::vector<Lap> laps(passes_);
    for (Lap& lap : laps) {
      if (variant_.in_place) variant_.reset();
      const auto queue = as_graph ? stopwatch_.timeline().record_graph(batch) : batch;
      lap = stopwatch_.time(mode, [&](StageListener*) { queue(); });
    }
    complete(laps, mode);
    variant_.check();
    return rounded_time(median_over(laps, &Lap::seconds) / static_cast<double>(launches));
  }

 private:
  [[nodiscard]] TimingMode untraced() const {
    return {mode_.method == TimingMethod::cupti ? TimingMethod::events : mode_.method,
            mode_.is_held};
  }

  [[nodiscard]] std::vector<Lap> untraced_cold_laps(bool with_stages) const {
    std::vector<Lap> laps(passes_);
    for (Lap& lap : laps) {
      variant_.reset();
      variant_.evict_cache();
      lap = stopwatch_.time(untraced(), variant_.launch, with_stages);
    }
    variant_.check();
    return laps;
  }

  void complete(std::vector<Lap>& laps, TimingMode mode) const {
    if (mode.method != TimingMethod::cupti) return;
    stopwatch_.collect();
    stopwatch_.read(laps);
  }

  const TimedVariant& variant_;
  TimingMode mode_;
  Stopwatch& stopwatch_;
  std::size_t passes_;
};

// Variants that are timed together, each in the best mode that works for it.
class TimedGroup {
 public:
  TimedGroup(const std::vector<TimedVariant>& variants, Timeline& timeline, const TimingRule& rule,
             std::size_t& current)
      : variants_{variants},
        rule_{rule},
        current_{current},
        stopwatch_{timeline},
        times_(variants.size()) {
    for (const TimedVariant& variant : variants) {
      modes_.push_back({timeline.is_on_gpu() ? rule.method : TimingMethod::clock,
                        timeline.can_hold() && !variant.synchronises});
    }
  }

  std::vector<Timed> time() {
    for (current_ = 0; current_ < variants_.size(); ++current_) prepare_tracing();
    while (true) {
      try {
        take_cold_samples();
        for (current_ = 0; current_ < variants_.size(); ++current_) take_later_passes();
        return times_;
      } catch (const Untraceable& cause) {
        use_events(cause.what());
      } catch (const HoldGaveUp&) {
        if (modes_[current_].method == TimingMethod::cupti) {
          use_events("the launch cannot be held while it is traced");
        } else {
          modes_[current_].is_held = false;
        }
      }
    }
  }

 private:
  void use_events(const std::string& why) {
    modes_[current_].method = TimingMethod::events;
    times_[current_].why_no_cupti = why;
  }

  // A launch that waits for the GPU also works on the host before its first record and after its
  // last, and the GPU is idle meanwhile. Only events see that.
  void prepare_tracing() {
    TimingMode& mode = modes_[current_];
    if (mode.method != TimingMethod::cupti) return;
    try {
      stopwatch_.open_tracer();
      if (!mode.is_held && !variants_[current_].has_own_stream)
        use_events("the launch cannot be held");
    } catch (const Unsupported& cause) {
      use_events(cause.what());
    }
  }

  void take_cold_samples() {
    const NvtxRange range{"cold"};
    const std::size_t count = variants_.size();
    std::vector<ColdSamples> cold;
    cold.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
      cold.emplace_back(variants_[i], modes_[i], rule_, stopwatch_);
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::minstd_rand shuffler;
    std::vector<std::optional<StopReason>> stops(count);

    const auto start = std::chrono::steady_clock::now();
    double elapsed_each_s = 0;
    while (std::ranges::count(stops, std::optional<StopReason>{}) > 0) {
      for (std::size_t rounds = rule_.next_batch(cold[0].samples().size(), elapsed_each_s);
           rounds > 0; --rounds) {
        std::ranges::shuffle(order, shuffler);
        for (const std::size_t next : order) cold[current_ = next].take_sample();
      }
      stopwatch_.collect();
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      elapsed_each_s = elapsed.count() / static_cast<double>(count);
      for (current_ = 0; current_ < count; ++current_) {
        cold[current_].read_new_samples();
        stops[current_] = rule_.verdict(cold[current_].samples(), elapsed_each_s);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      times_[i].timing = cold[i].summary();
      times_[i].timing.stopped_by = stops[i].value_or(StopReason::budget);
      times_[i].timing.interleaved = count > 1;
    }
  }

  void take_later_passes() {
    const TimedVariant& variant = variants_[current_];
    const TimingMode mode = modes_[current_];
    Timed& timed = times_[current_];
    timed.has_own_stream = variant.has_own_stream;
    Timing& timing = timed.timing;
    variant.check();
    const LaterPasses passes{variant, mode, stopwatch_, timing.median_s};
    timed.empty_kernel_s = passes.empty_kernel_s();
    if (rule_.cold_only) return;

    if (variant.has_stages && mode.method != TimingMethod::cupti)
      timing.stages = passes.stages_between_marks();
    const double host_s =
        mode.method == TimingMethod::clock ? timing.median_s : passes.launch_call_s();
    timing.host_s = host_s;
    timing.launch_bound = mode.is_held && host_s > timing.median_s;

    // An in-place variant needs its input back before each launch.
    const double fitting = std::clamp(warm_batch_s / timing.median_s, 1.0, most_warm_launches);
    timing.warm_launches = variant.in_place ? 1 : static_cast<std::size_t>(fitting);
    timing.warm_s = passes.warm_s(timing.warm_launches, false);
    if (!rule_.graph || variant.synchronises || mode.is_held != stopwatch_.timeline().can_hold())
      return;
    try {
      timing.graph_s = passes.warm_s(timing.warm_launches, true);
    } catch (const Unsupported& cause) {
      timed.why_no_graph = cause.what();
    }
  }

  const std::vector<TimedVariant>& variants_;
  const TimingRule& rule_;
  std::size_t& current_;
  Stopwatch stopwatch_;
  std::vector<TimingMode> modes_;
  std::vector<Timed> times_;
};

}  // namespace

std::vector<Timed> time_variants(const std::vector<TimedVariant>& variants, Timeline& timeline,
                                 const TimingRule& rule, std::size_t& current) {
  return TimedGroup{variants, timeline, rule, current}.time();
}

}  // namespace gpuharness

#include "harness/measure/timer.hpp"

#include <cmath>
#include <set>
#include <thread>

#include "harness/common/errors.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(timer)

// A made-up GPU. Resetting and evicting take a second each. A launch has a stage "a" of 1 µs,
// twice, and then takes 8 µs more if the cache is cold; three times as long while it is throttled.
// A graph takes half the time. Its tracer is taken, unless `can_trace` is set.
struct MadeUpGpu : Timeline {
  struct MadeUpTracer : Tracer {
    explicit MadeUpTracer(MadeUpGpu& traced) : gpu{traced} {}
    void set_recording(bool on) override { gpu.is_recording = on; }
    CallNumber mark() override { return ++gpu.calls; }
    Trace collect() override {
      gpu.trace.is_complete = !gpu.loses_records;
      return std::exchange(gpu.trace, {});
    }
    MadeUpGpu& gpu;
  };

  void run_kernel(double seconds) {
    const auto nanoseconds = [&] { return static_cast<std::uint64_t>(std::llround(now * 1e9)); };
    const std::uint64_t start = nanoseconds();
    now += seconds;
    if (is_recording) trace.activities.push_back({++calls, start, nanoseconds()});
  }

  bool is_on_gpu() const override { return true; }
  std::unique_ptr<Tracer> open_tracer() override {
    if (!can_trace) throw Unsupported{"it is taken"};
    return std::make_unique<MadeUpTracer>(*this);
  }
  void queue_empty_kernel() override { run_kernel(0.5e-6); }
  void begin(double hold_s) override {
    marks.clear();
    is_held = hold_s > 0;
    was_waited_for = false;
  }
  std::size_t mark() override {
    marks.push_back(now += event_cost);
    return marks.size() - 1;
  }
  void release() noexcept override { is_held = false; }
  bool finish() override {
    release();
    return !was_waited_for;
  }
  double seconds_between(std::size_t from, std::size_t to) const override {
    return marks.at(to) - marks.at(from);
  }
  double clock_share() const override { return launches <= throttled_launches ? 0.33 : 1; }
  bool can_hold() const override { return true; }
  std::function<void()> record_graph(const std::function<void()>& queue) override {
    if (!can_record) throw Unsupported{"it allocates"};
    const double before = now;
    queue();
    const double length = (std::exchange(now, before) - before) / 2;
    return [this, length] { now += length; };
  }

  void launch(StageListener* stages) {
    const bool is_slow = ++launches <= std::max(throttled_launches, slow_launches);
    const double microsecond = is_slow ? 3e-6 : 1e-6 * (1 + growth * launches);
    for (int twice = 0; twice < 2; ++twice) {
      if (stages) stages->begin_stage("a");
      run_kernel(microsecond);
      if (stages) stages->end_stage();
    }
    if (std::exchange(is_cold, false)) run_kernel(8 * microsecond);
    if (launches % 2 == 0) now += raster;
    now += unrecorded_s;
    std::this_thread::sleep_for(call_time);
    was_waited_for = waits && is_held;
    if (!std::exchange(is_reset, false)) ++launches_without_reset;
  }

  Timing time() { return time_all(1).at(0).timing; }

  // The variants differ only in their names in `order`.
  std::vector<Timed> time_all(std::size_t count) {
    variant.reset = [&] { run_kernel(1), is_reset = true; };
    variant.evict_cache = [&] { run_kernel(1), is_cold = true; };
    variant.launch = [&](StageListener* stages) { launch(stages); };
    variant.check = [&] { ++checks; };
    std::vector variants(count, variant);
    for (std::size_t i = 0; i < count; ++i) {
      variants[i].check_if_changed = [this, i] {
        ++cheap_checks, order += static_cast<char>('a' + i);
      };
    }
    std::size_t current = 0;
    return time_variants(variants, *this, rule, current);
  }

  TimedVariant variant;
  std::vector<double> marks;
  double now = 0;
  double raster = 0;  // what every second launch takes more
  double event_cost = 0;
  double unrecorded_s = 0;  // of each launch, after its last kernel
  double growth = 0;        // of the time, with each launch
  int slow_launches = 0;    // as when throttled, but at the full clock rate
  std::chrono::microseconds call_time{0};
  bool can_trace = false;
  bool is_recording = false;
  bool loses_records = false;
  CallNumber calls = 0;
  Trace trace;
  bool is_held = false;
  bool is_cold = false;
  bool is_reset = false;
  bool waits = false;
  bool was_waited_for = false;
  int launches = 0;
  int launches_without_reset = 0;
  int throttled_launches = 0;
  int checks = 0;
  std::size_t cheap_checks = 0;
  std::string order;  // of the cold launches
  bool can_record = true;
  TimingRule rule{.budget_s = 3600};
};

BOOST_FIXTURE_TEST_CASE(cold_warm_and_stage_times_hold_only_the_launch, MadeUpGpu) {
  variant.has_stages = true;
  const Timing timing = time();
  BOOST_TEST(timing.median_s == 10e-6);
  BOOST_TEST(timing.warm_s == 2e-6);
  BOOST_CHECK((timing.stages == Named<double>{{"a", 2e-6}}));
  BOOST_TEST(timing.held);
  BOOST_TEST(checks == 4);
  BOOST_TEST(cheap_checks == timing.samples_s.size() * timing.sample_launches);
  BOOST_TEST(!timing.interleaved);
  BOOST_TEST(!timing.graph_s);
}

BOOST_FIXTURE_TEST_CASE(rivals_take_turns_in_a_changing_order, MadeUpGpu) {
  variant.synchronises = true;  // a sample is then one launch
  const auto times = time_all(3);
  BOOST_TEST(times.at(2).timing.interleaved);
  BOOST_TEST(times.at(2).timing.median_s == 10e-6);
  std::set<std::string> rounds;
  for (std::size_t i = 0; i < order.size(); i += 3) rounds.insert(order.substr(i, 3));
  BOOST_CHECK((rounds == std::set<std::string>{"abc", "acb", "bac", "bca", "cab", "cba"}));
}

BOOST_FIXTURE_TEST_CASE(a_graph_is_timed_beside_the_batch_if_it_can_be_recorded, MadeUpGpu) {
  rule.graph = true;
  const Timing timing = time();
  BOOST_TEST(timing.warm_s == 2e-6);
  BOOST_TEST(timing.graph_s.value_or(0) == 1e-6);
  can_record = false;
  BOOST_TEST(time_all(1).at(0).why_no_graph.value_or("") == "it allocates");
}

BOOST_FIXTURE_TEST_CASE(a_short_launch_is_timed_between_the_lines_of_the_raster, MadeUpGpu) {
  raster = 0.2e-6;
  const Timing timing = time();
  BOOST_TEST(timing.sample_launches == 8);
  BOOST_TEST(timing.ci95_s[0] == 10.1e-6);
  BOOST_TEST(timing.ci95_s[1] == 10.1e-6);
}

BOOST_FIXTURE_TEST_CASE(an_in_place_launch_always_gets_its_input_back, MadeUpGpu) {
  variant.in_place = true;
  BOOST_TEST(time().warm_s == 2e-6);
  BOOST_TEST(launches_without_reset == 0);
}

BOOST_FIXTURE_TEST_CASE(throttled_samples_are_dropped_and_counted, MadeUpGpu) {
  throttled_launches = 7;
  const Timing timing = time();
  BOOST_TEST(timing.throttled_dropped == 7);
  BOOST_TEST(std::ranges::max(timing.samples_s) == 10e-6);
}

BOOST_FIXTURE_TEST_CASE(a_gpu_that_stays_throttled_is_measured_and_marked, MadeUpGpu) {
  throttled_launches = 1'000'000;
  const Timing timing = time();
  BOOST_TEST(timing.median_s == 30e-6);
  BOOST_TEST(timing.throttled_kept >= timing.samples_s.size() * timing.sample_launches);
}

BOOST_FIXTURE_TEST_CASE(a_launch_that_waits_is_timed_again_without_the_hold, MadeUpGpu) {
  waits = true;
  const Timing timing = time();
  BOOST_TEST(!timing.held);
  BOOST_TEST(timing.median_s == 10e-6);
}

struct TracedGpu : MadeUpGpu {
  TracedGpu() {
    can_trace = true;
    event_cost = 2e-6;
  }
};

BOOST_FIXTURE_TEST_CASE(a_traced_time_holds_neither_the_events_nor_the_harness_kernels, TracedGpu) {
  const Timed timed = time_all(1).at(0);
  BOOST_CHECK(timed.timing.method == TimingMethod::cupti);
  BOOST_TEST(timed.timing.median_s == 10e-6);
  BOOST_CHECK((timed.timing.stages == Named<double>{{"a", 2e-6}}));
  BOOST_TEST(timed.empty_kernel_s == 0.5e-6);
  BOOST_TEST(timed.timing.settled);
  BOOST_TEST(!timed.why_no_cupti);
}

BOOST_FIXTURE_TEST_CASE(a_warm_batch_of_one_launch_is_traced_too, TracedGpu) {
  variant.in_place = true;
  BOOST_TEST(time().warm_s == 2e-6);
}

BOOST_FIXTURE_TEST_CASE(events_take_over_where_records_could_be_too_short, TracedGpu) {
  const auto why_events = [&](double seconds) {
    const Timed timed = time_all(1).at(0);
    BOOST_CHECK(timed.timing.method == TimingMethod::events);
    BOOST_TEST(timed.timing.median_s == seconds);
    return timed.why_no_cupti.value_or("");
  };
  unrecorded_s = 30e-6;
  BOOST_TEST(test::contains(why_events(42e-6), "longer than CUPTI's records show"));
  unrecorded_s = 0;
  loses_records = true;
  BOOST_TEST(test::contains(why_events(12e-6), "lost some of its records"));
  can_trace = false;
  BOOST_TEST(why_events(12e-6) == "it is taken");
}

BOOST_FIXTURE_TEST_CASE(a_launch_that_waits_and_a_config_that_asks_get_events, TracedGpu) {
  waits = true;
  BOOST_CHECK(time().method == TimingMethod::events);
  BOOST_TEST(!time().held);
  waits = false;
  rule.method = TimingMethod::events;
  BOOST_TEST(time().median_s == 12e-6);
}

BOOST_FIXTURE_TEST_CASE(a_launch_call_that_outlasts_its_work_is_flagged, TracedGpu) {
  call_time = std::chrono::microseconds{200};
  rule.budget_s = 0;
  const Timing timing = time();
  BOOST_TEST(timing.median_s == 10e-6);
  BOOST_TEST(timing.host_s.value_or(0) >= 200e-6);
  BOOST_TEST(timing.launch_bound);
}

// A sample has three launches, so the first 77 samples are slow.
BOOST_FIXTURE_TEST_CASE(sampling_goes_on_past_a_step_and_leaves_out_what_came_before, TracedGpu) {
  slow_launches = 3 * 77;
  const Timing timing = time();
  BOOST_TEST(timing.settled);
  BOOST_TEST(timing.warm_up_samples >= 77U);
  BOOST_TEST(std::ranges::max(timing.samples_s) == 10e-6);
}

BOOST_FIXTURE_TEST_CASE(a_time_that_keeps_growing_is_flagged_with_a_wide_interval, TracedGpu) {
  growth = 1e-3;
  const Timing timing = time();
  BOOST_TEST(!timing.settled);
  BOOST_CHECK(timing.stopped_by == StopReason::sample_limit);
  BOOST_TEST(timing.ci95_s[0] < 11e-6);
  BOOST_TEST(timing.ci95_s[1] > 49e-6);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

#include "harness/stats/statistics.hpp"

#include <numbers>
#include <random>

#include "harness/measure/stopping_rule.hpp"
#include "harness/measure/throughput.hpp"
#include "harness/report/wording.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(statistics)

// first, first + 1, ..., in an order that has no trend.
std::vector<double> ramp(std::size_t count, double first = 1) {
  std::vector<double> samples(count);
  for (std::size_t i = 0; i < count; ++i) samples[i] = first + static_cast<double>(i * 313 % count);
  return samples;
}

BOOST_AUTO_TEST_CASE(the_median_is_the_middle_or_the_mean_of_the_two) {
  BOOST_TEST(median(std::vector{9.0, 1.0, 2.0}) == 2);
  BOOST_TEST(median(std::vector{9.0, 1.0, 2.0, 4.0}) == 3);
  BOOST_CHECK_THROW(median({}), std::invalid_argument);
}

// The ranks of the sign test's tables.
BOOST_AUTO_TEST_CASE(the_interval_has_the_published_ranks) {
  const std::vector<std::array<double, 3>> table{
      {6, 1, 6}, {10, 2, 9}, {20, 6, 15}, {50, 18, 33}, {100, 40, 61}};
  for (const auto& [count, low, high] : table) {
    const auto interval = median_interval(ramp(static_cast<std::size_t>(count)));
    BOOST_TEST(interval[0] == low);
    BOOST_TEST(interval[1] == high);
  }
}

std::string stop_word(const std::vector<double>& samples, double elapsed_s) {
  const auto verdict = TimingRule{}.verdict(samples, elapsed_s);
  return verdict ? word_of(*verdict) : "goes on";
}

// The interval of 50 samples reaches 7.5 ranks from the median.
BOOST_AUTO_TEST_CASE(sampling_stops_when_the_interval_is_within_half_a_percent) {
  BOOST_TEST(stop_word(ramp(50, 1500), 0) == "precision");
  BOOST_TEST(stop_word(ramp(50, 1450), 0) == "goes on");
}

BOOST_AUTO_TEST_CASE(a_few_equal_samples_are_not_trusted) {
  BOOST_TEST(stop_word(std::vector(49, 1.0), 0) == "goes on");
}

BOOST_AUTO_TEST_CASE(the_budget_ends_sampling_but_not_below_the_floor) {
  BOOST_TEST(stop_word(ramp(10), 1) == "budget");
  BOOST_TEST(stop_word(ramp(9), 100) == "goes on");
  BOOST_TEST(stop_word(ramp(TimingRule::most_samples), 0) == "sample_limit");
}

BOOST_AUTO_TEST_CASE(samples_that_have_not_settled_get_four_times_the_budget) {
  std::vector<double> samples(60, 1.3);
  samples.resize(80, 1.0);
  BOOST_TEST(stop_word(samples, 0.9) == "goes on");
  BOOST_TEST(stop_word(samples, 1) == "budget");
}

struct FourSeconds {
  FourSeconds() {
    limits.copy_bytes_per_s = 100;
    limits.f32_flops_per_s = 1000;
    limits.f64_flops_per_s = 200;
    timing.median_s = 4;
    timing.warm_s = 2;
  }
  [[nodiscard]] Throughput found() const {
    return throughput_of(work, output_bytes, tensor_cores, timing, limits);
  }

  Limits limits;
  gh_work work{sizeof work, 100, 500, 10, GH_F32, 0};
  double output_bytes = 40;
  gh::Format tensor_cores = gh::Format::none;
  Timing timing;
};

BOOST_FIXTURE_TEST_CASE(the_share_of_the_limit_is_that_of_the_slower_resource, FourSeconds) {
  BOOST_TEST(found().warm_bytes_per_s == 50);
  BOOST_TEST(found().fraction_of_limit == 0.25);
  BOOST_TEST(found().bytes_per_s == 25);
  work.flop_type = GH_F64;
  BOOST_TEST(found().fraction_of_limit == 0.625);
}

BOOST_FIXTURE_TEST_CASE(a_variant_on_tensor_cores_is_held_to_their_peak, FourSeconds) {
  limits.tensor_tf32_flops_per_s = 4000;
  limits.tensor_f16_flops_per_s = 8000;
  limits.tensor_fp8_flops_per_s = 16000;
  work.flops = 32000;
  using enum gh::Format;
  for (const auto& [format, share] :
       {std::pair{none, 8.0}, {tf32, 2.0}, {f16, 1.0}, {bf16, 1.0}, {e4m3, 0.5}, {e5m2, 0.5}}) {
    tensor_cores = format;
    BOOST_TEST(found().fraction_of_limit == share);
  }
}

BOOST_FIXTURE_TEST_CASE(writes_that_stay_in_the_cache_are_not_charged_to_the_memory, FourSeconds) {
  limits.cached_write_bytes = 20;
  BOOST_TEST(found().fraction_of_limit == 0.2);
  output_bytes = 0;
  BOOST_TEST(found().fraction_of_limit == 0.25);
}

BOOST_FIXTURE_TEST_CASE(a_nominal_count_above_the_limit_has_no_share, FourSeconds) {
  work.nominal = 1;
  BOOST_TEST(share_of_limit(found()) == "25.0% nom.");
  work.flops = 8000;
  BOOST_TEST(share_of_limit(found()) == "");
  work.nominal = 0;
  BOOST_TEST(share_of_limit(found()) == "200.0%");
}

// The median of the unit exponential is log 2. Of 2,000 intervals, 1,900 should hold it, give or
// take 10.
BOOST_AUTO_TEST_CASE(the_interval_holds_the_true_median_of_skewed_samples_19_times_in_20) {
  std::mt19937_64 random{1};
  std::exponential_distribution<> skewed;
  int held = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<double> samples(6 + random() % 60);
    for (double& sample : samples) sample = skewed(random);
    const auto [low, high] = median_interval(samples);
    held += low <= std::numbers::ln2 && std::numbers::ln2 <= high ? 1 : 0;
  }
  BOOST_TEST(held >= 1870);
  BOOST_TEST(held <= 1970);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

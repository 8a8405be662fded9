#include "harness/stats/shift.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <random>

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(shift)

constexpr ShiftRule one_case{0.02, 0.5e-6, 0.01};
constexpr ShiftRule one_of_10000{0.02, 0.5e-6, 1e-6};

// Each call is another process: it has an offset of its own, which its samples do not show.
struct Processes {
  std::mt19937_64 random{1};

  std::vector<double> samples(std::size_t count, double seconds, double scatter = 0.001) {
    const double offset = std::uniform_real_distribution{0.0, 0.25e-6}(random);
    std::normal_distribution noise{1.0, scatter};
    std::vector<double> taken(count);
    for (double& sample : taken) sample = (seconds + offset) * noise(random);
    return taken;
  }
};

std::string verdict_of(const std::vector<double>& before, const std::vector<double>& after,
                       const ShiftRule& rule = one_case) {
  constexpr std::array words{"too_noisy", "slower", "faster", "same"};
  return words.at(static_cast<std::size_t>(judge_shift(before, after, rule).verdict));
}

BOOST_AUTO_TEST_CASE(three_percent_of_100_us_is_caught_with_six_samples_among_10000_cases) {
  Processes run;
  for (const std::size_t count : {6U, 7U, 10U, 80U}) {
    for (int trial = 0; trial < 20; ++trial) {
      const auto fast = run.samples(count, 103.2e-6);
      const auto slow = run.samples(count, 106.2e-6);
      BOOST_TEST(verdict_of(fast, slow, one_of_10000) == "slower");
      BOOST_TEST(verdict_of(slow, fast, one_of_10000) == "faster");
    }
  }
}

BOOST_AUTO_TEST_CASE(the_offset_between_processes_is_no_change_however_short_the_kernel) {
  Processes run;
  for (const double seconds : {3e-6, 13e-6, 103e-6, 0.25}) {
    for (int trial = 0; trial < 200; ++trial) {
      BOOST_TEST(verdict_of(run.samples(6, seconds), run.samples(10, seconds)) == "same");
    }
  }
}

BOOST_AUTO_TEST_CASE(noise_alone_is_called_slower_no_more_often_than_the_level) {
  Processes run;
  int alarms = 0;
  int undecided = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    const std::string verdict = verdict_of(run.samples(6, 1e-3, 0.1), run.samples(8, 1e-3, 0.1));
    alarms += static_cast<int>(verdict == "slower");
    undecided += static_cast<int>(verdict == "too_noisy");
  }
  BOOST_TEST(alarms <= 59);  // 1% of the trials, and three standard deviations
  BOOST_TEST(undecided > 3800);
}

BOOST_AUTO_TEST_CASE(wide_scatter_alone_is_hardly_ever_taken_for_a_gross_shift) {
  Processes run;
  int alarms = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    alarms += static_cast<int>(verdict_of(run.samples(10, 1e-3, 0.2), run.samples(10, 1e-3, 0.2),
                                          one_of_10000) == "slower");
  }
  BOOST_TEST(alarms <= 7);  // the rule allows 0.06% of the trials; and three standard deviations
}

BOOST_AUTO_TEST_CASE(one_wild_sample_neither_hides_a_slowdown_nor_makes_one) {
  Processes run;
  auto disturbed = run.samples(6, 103.2e-6);
  disturbed[2] *= 3;
  BOOST_TEST(verdict_of(disturbed, run.samples(6, 106.2e-6)) == "slower");
  BOOST_TEST(verdict_of(run.samples(6, 103.2e-6), disturbed) == "same");
}

BOOST_AUTO_TEST_CASE(a_shift_within_the_scatter_is_too_noisy_however_many_samples_show_it) {
  Processes run;
  BOOST_TEST(verdict_of(run.samples(500, 1e-3, 0.1), run.samples(500, 1.05e-3, 0.1)) ==
             "too_noisy");
  BOOST_TEST(verdict_of(run.samples(500, 1e-3, 0.1), run.samples(500, 1.3e-3, 0.1)) == "slower");
}

BOOST_AUTO_TEST_CASE(too_few_samples_decide_nothing_and_equal_ones_are_no_fault) {
  BOOST_TEST(verdict_of({1e-3}, {2e-3}) == "too_noisy");
  BOOST_TEST(verdict_of({}, {}) == "too_noisy");
  BOOST_TEST(verdict_of(std::vector(6, 0.0), std::vector(6, 0.0)) == "same");
  BOOST_TEST(verdict_of(std::vector(6, 1e-3), std::vector(6, 1.021e-3)) == "slower");
  BOOST_TEST(verdict_of(std::vector(6, 1e-3), std::vector(6, 1.019e-3)) == "same");
}

// Logarithms of -9, -1, 0, 1, 9 hundredths are winsorised to -1, -1, 0, 1, 1: four squares a side
// over four degrees of freedom, with three values kept. The tables give t(0.975, 4) = 2.776445.
BOOST_AUTO_TEST_CASE(the_interval_and_the_p_value_agree_with_the_tables) {
  const double reach = 2.776445 * 0.01 * std::sqrt(8.0 / 4 * 2 / 3);
  std::vector<double> before;
  std::vector<double> after;
  for (const double step : {-0.09, -0.01, 0.0, 0.01, 0.09}) {
    before.push_back(std::exp(step));
    after.push_back(std::exp(step + reach));
  }
  const Shift found = judge_shift(before, after, {0.02, 0, 0.01});
  const auto close = boost::test_tools::tolerance(1e-5);
  BOOST_TEST(found.p_value.value_or(1) == 0.025, close);
  BOOST_TEST(found.ratio_ci95.value_or(std::array{0.0, 0.0})[0] == 1.0, close);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

#include "harness/stats/settling.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(settling)

struct NoisySamples {
  std::mt19937_64 random{1};

  // `level` gives the true time of each sample, in milliseconds.
  std::vector<double> take(int count, const auto& level, double scatter = 0.002) {
    std::normal_distribution noise{1.0, scatter};
    std::vector<double> samples(count);
    for (int i = 0; i < count; ++i) samples[i] = 1e-3 * level(i) * noise(random);
    return samples;
  }
};

BOOST_FIXTURE_TEST_CASE(noise_alone_is_hardly_ever_taken_for_a_change, NoisySamples) {
  int alarms = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Settling found{take(10 + trial % 150, [](int) { return 1; }, 0.1)};
    alarms += static_cast<int>(!found.has_settled());
  }
  BOOST_TEST(alarms <= 2);
}

BOOST_FIXTURE_TEST_CASE(a_step_settles_once_it_lies_in_the_first_half, NoisySamples) {
  for (const double before : {1.3, 0.95}) {
    const auto level = [&](int i) { return i < 77 ? before : 1; };
    for (const int count : {80, 100, 140}) BOOST_TEST(!Settling{take(count, level)}.has_settled());
    const Settling found{take(160, level)};
    BOOST_TEST(found.warm_up() == 80U);
    BOOST_TEST(found.first_level() == before * 1e-3, boost::test_tools::tolerance(0.01));
    BOOST_TEST(found.last_level() == 1e-3, boost::test_tools::tolerance(0.01));
  }
}

BOOST_FIXTURE_TEST_CASE(a_trend_does_not_settle_even_in_much_noise, NoisySamples) {
  const auto level = [](int i) { return 1 + 0.4 * i / 500; };
  BOOST_TEST(!Settling{take(500, level)}.has_settled());
  BOOST_TEST(!Settling{take(500, level, 0.05)}.has_settled());
}

BOOST_FIXTURE_TEST_CASE(stray_samples_and_tiny_steps_are_no_change, NoisySamples) {
  const auto is_steady = [](const std::vector<double>& samples) {
    const Settling found{samples};
    return found.has_settled() && found.warm_up() == 0;
  };
  BOOST_TEST(is_steady(take(50, [](int i) { return i < 2 || i > 47 ? 5 : 1; })));
  BOOST_TEST(is_steady(take(50, [](int i) { return i < 40 ? 1.01 : 1; }, 1e-6)));
  BOOST_TEST(is_steady(take(50, [](int i) { return i < 40 ? 1.064e-3 : 1e-3; }, 1e-6)));  // 64 ns
  BOOST_TEST(is_steady({1.0}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

#include "references/hmc/convergence.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <random>

namespace test {
BOOST_AUTO_TEST_SUITE(convergence)

using references::hmc::effective_sample_size;
using references::hmc::Reals;
using references::hmc::split_r_hat;

// A stationary AR(1) series with the variance 1.
Reals autoregressive(double correlation, std::size_t length) {
  std::mt19937_64 generator{1};
  std::normal_distribution<> normal;
  Reals series{normal(generator)};
  while (series.size() < length) {
    series.push_back(correlation * series.back() +
                     std::sqrt(1 - correlation * correlation) * normal(generator));
  }
  return series;
}

// The estimate's relative standard error is about 3% at the correlation 0.9.
BOOST_AUTO_TEST_CASE(an_autoregressive_series_has_the_sample_size_of_its_closed_form) {
  constexpr std::size_t n = 200'000;
  for (const double r : {0.0, 0.5, 0.9}) {
    const Reals series = autoregressive(r, n);
    BOOST_TEST(effective_sample_size(series) == n * (1 - r) / (1 + r),
               boost::test_tools::tolerance(0.12));
    BOOST_TEST(split_r_hat(series) == 1, boost::test_tools::tolerance(0.002));
  }
}

BOOST_AUTO_TEST_CASE(halves_whose_means_differ_by_d_have_r_hat_squared_one_plus_half_d_squared) {
  Reals series = autoregressive(0, 100'000);
  for (std::size_t i = 0; i < series.size() / 2; ++i) series[i] += 2;
  BOOST_TEST(split_r_hat(series) == std::sqrt(3), boost::test_tools::tolerance(0.01));
}

// Each half has the variance 2, and their means 2 and 6 have the variance 8.
BOOST_AUTO_TEST_CASE(a_short_series_matches_the_sums_by_hand) {
  BOOST_TEST(split_r_hat({1, 3, 100, 5, 7}) == std::sqrt((2.0 / 2 + 8) / 2),
             boost::test_tools::tolerance(1e-12));
  BOOST_TEST(std::isnan(split_r_hat(Reals(10, 1))));
  BOOST_TEST(std::isnan(effective_sample_size(Reals(10, 1))));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

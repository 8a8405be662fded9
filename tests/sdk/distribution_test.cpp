#include "gpuharness/distribution.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <boost/test/unit_test.hpp>
#include <set>

#include "harness/engine/random_source.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(distributions)

template <class T>
std::vector<T> drawn(const gh::Distribution& values) {
  const gpuharness::RandomSource source{{gpuharness::BufferSpec{}}, 1, gpuharness::Draw::checked};
  gh::Random numbers{*source.abi(), 0, 0};
  std::vector<T> items(10000);
  for (T& item : items) item = values.draw<T>(numbers);
  return items;
}

// The margins are five standard errors or more.
BOOST_AUTO_TEST_CASE(reals_have_the_stated_mean_and_spread) {
  const auto expect = [](const std::vector<double>& items, double mean, double variance) {
    BOOST_TEST(std::abs(boost::math::statistics::mean(items) - mean) < std::sqrt(variance) / 20);
    BOOST_TEST(boost::math::statistics::variance(items) == variance,
               boost::test_tools::tolerance(0.08));
  };
  expect(drawn<double>({}), 0, 1.0 / 3);
  expect(drawn<double>(gh::uniform(2, 8)), 5, 3);
  expect(drawn<double>(gh::normal(-3, 2)), -3, 4);
  std::vector<double> exponents = drawn<double>(gh::log_uniform(1e-9, 1e3));
  for (double& item : exponents) item = std::log10(item);
  expect(exponents, -3, 12);
}

BOOST_AUTO_TEST_CASE(integers_reach_both_ends_and_stay_in_their_type) {
  const auto items = drawn<float>(gh::integers(-1, 2));
  BOOST_TEST((std::set<float>{items.begin(), items.end()} == std::set<float>{-1, 0, 1, 2}));
  const auto clipped = drawn<std::int8_t>(gh::normal(0, 1e9));
  BOOST_TEST((std::set<int>{clipped.begin(), clipped.end()} == std::set{-128, 127}));
}

BOOST_AUTO_TEST_CASE(the_parts_of_a_complex_number_are_drawn_apart) {
  const auto items = drawn<std::complex<double>>(gh::normal());
  BOOST_TEST(std::ranges::none_of(items, [](auto z) { return z.real() == z.imag(); }));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

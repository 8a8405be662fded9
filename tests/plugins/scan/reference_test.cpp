#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <limits>
#include <numeric>

#include "references/scan/running_sums.hpp"

namespace references::scan {
BOOST_AUTO_TEST_SUITE(reference)

template <class T>
std::vector<T> inclusive_sums(const std::vector<T>& items) {
  std::vector<T> sums(items.size());
  RunningSums<T>{items, 0}.for_each(true, [&](std::size_t i, auto sum) { sums[i] = sum.value(); });
  return sums;
}

BOOST_AUTO_TEST_CASE(sums_of_counting_numbers_are_triangular_across_chunks) {
  std::vector<std::int64_t> items(200'000);
  std::iota(items.begin(), items.end(), 0);
  const auto sums = inclusive_sums(items);
  BOOST_TEST(
      std::ranges::all_of(items, [&](std::int64_t i) { return sums[i] == i * (i + 1) / 2; }));
}

BOOST_AUTO_TEST_CASE(integers_wrap) {
  using Int32 = std::numeric_limits<std::int32_t>;
  BOOST_TEST(inclusive_sums<std::int32_t>({Int32::max(), 1}).back() == Int32::min());
}

BOOST_AUTO_TEST_CASE(what_a_plain_double_sum_loses_is_kept) {
  std::vector<double> items(100'002, 1);
  items.front() = 0x1p60;
  items.back() = -0x1p60;
  BOOST_TEST(inclusive_sums(items).back() == 100'000);
}

BOOST_AUTO_TEST_CASE(the_magnitude_adds_up_absolute_values) {
  const std::vector<float> items{1, -2, 4};
  const RunningSums<float> sums{items, -8};
  BOOST_TEST(sums.total().value() == -5);
  BOOST_TEST(sums.total().magnitude() == 15);
}

BOOST_AUTO_TEST_CASE(infinities_reach_forward_only_and_cancel_to_nan) {
  const auto sums = inclusive_sums<double>({1, HUGE_VAL, 1, -HUGE_VAL});
  BOOST_TEST(sums[0] == 1);
  BOOST_TEST(sums[2] == INFINITY);
  BOOST_TEST(std::isnan(sums[3]));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace references::scan

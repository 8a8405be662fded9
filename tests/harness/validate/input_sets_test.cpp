#include "harness/validate/input_sets.hpp"

#include <boost/test/unit_test.hpp>
#include <numeric>
#include <random>

#include "harness/validate/patterns.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(input_sets)

Elements floats(std::vector<float>& values) {
  return {GH_F32, std::as_writable_bytes(std::span{values})};
}

std::vector<float> drawn_between(double low, double high, std::size_t count) {
  std::mt19937 engine{1};
  std::vector<float> values(count);
  for (float& value : values)
    value = static_cast<float>(std::uniform_real_distribution{low, high}(engine));
  return values;
}

BOOST_AUTO_TEST_CASE(no_set_leaves_the_declared_range) {
  const std::vector<gh::ValueRange> ranges{
      {-1, 1},       {0, 1},        {1, 2},           {0.25, 0.75},  {-8, -2},    {-1, 64},
      {0, HUGE_VAL}, {3, HUGE_VAL}, {-HUGE_VAL, 0.5}, {-4, 4, true}, {5, 9, true}};
  std::size_t applied = 0;
  for (const gh::ValueRange& range : ranges) {
    for (int set = GH_SET_LARGE; set <= GH_SET_SPECIAL; ++set) {
      std::vector<float> values =
          drawn_between(std::max(range.low, -99.0), std::min(range.high, 99.0), 300);
      for (float& value : values) value = range.whole ? std::round(value) : value;
      const std::vector<float> before = values;
      const bool applies = vary_values(floats(values), static_cast<InputSet>(set), range, 1);
      applied += applies ? 1 : 0;
      BOOST_TEST((values != before) == applies,
                 range.low << " to " << range.high << ", set " << set);
      BOOST_TEST(std::ranges::all_of(values, [&](float value) {
        return value >= range.low && value <= range.high &&
               (!range.whole || value == std::round(value));
      }));
    }
  }
  BOOST_TEST(applied > 3 * ranges.size());
}

BOOST_AUTO_TEST_CASE(the_squares_of_the_integers_sum_exactly_and_the_ends_are_not_zero) {
  for (const std::size_t count : {5, 100'000, 20'000'000}) {
    std::vector<float> values(count, 1);
    BOOST_TEST(vary_values(floats(values), InputSet::integers, {}, 1));
    BOOST_TEST(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) <= 0x1p24);
    BOOST_TEST(values.front() * values.back() != 0);
  }
}

BOOST_AUTO_TEST_CASE(shifted_halves_lie_1024_deviations_from_zero_and_stay_small) {
  std::vector<gh::Half> values;
  for (const float value : drawn_between(-100, 100, 4096)) values.emplace_back(value);
  BOOST_TEST(
      vary_values({GH_F16, std::as_writable_bytes(std::span{values})}, InputSet::shifted, {}, 1));
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  double variance = 0;
  for (const float value : values) mean += value / count;
  for (const float value : values) variance += (value - mean) * (value - mean) / count;
  BOOST_TEST(std::abs(mean / std::sqrt(variance) - 1024) < 100);
  BOOST_TEST(mean < 1000);
}

BOOST_AUTO_TEST_CASE(integer_inputs_are_left_alone) {
  std::vector<std::int32_t> values{1, 2, 3};
  BOOST_TEST(
      !vary_values({GH_I32, std::as_writable_bytes(std::span{values})}, InputSet::large, {}, 1));
  BOOST_TEST(values == (std::vector{1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(constants_ramps_narrow_spreads_and_repeated_rows_are_patterns) {
  constexpr std::size_t side = 300;
  const auto is_pattern = [](std::vector<float> values) {
    return is_patterned(floats(values), {side, side});
  };
  std::vector<float> values = drawn_between(-1, 1, side * side);
  BOOST_TEST(!is_pattern(values));
  BOOST_TEST(!is_pattern(drawn_between(1, 2, side * side)));
  BOOST_TEST(is_pattern(drawn_between(1000, 1001, side * side)));
  BOOST_TEST(is_pattern(std::vector(side * side, 0.1F)));
  for (std::size_t i = side; i < values.size(); ++i) values[i] = values[i % side];
  BOOST_TEST(is_pattern(values));
  std::iota(values.begin(), values.end(), 1.0F);
  BOOST_TEST(is_pattern(values));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

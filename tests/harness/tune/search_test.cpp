#include "harness/tune/search.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(knob_search)

using Landscape = std::function<std::optional<double>(double, double)>;

GridTimes walk(const Landscape& seconds_at, std::size_t affordable = 1000) {
  std::size_t measured = 0;
  const auto measure = [&](const GridPoint& point) {
    ++measured;
    return seconds_at(static_cast<double>(point[0]), static_cast<double>(point[1]));
  };
  GridTimes times = search_knobs({{12, 6}, {4, 2}, measure, [&] { return measured < affordable; }});
  BOOST_TEST(times.size() == measured);
  return times;
}

BOOST_AUTO_TEST_CASE(the_bottom_of_a_bowl_is_found_with_under_half_the_points) {
  const GridTimes times = walk([](double a, double b) { return 10 + std::hypot(a - 9, b - 4); });
  BOOST_CHECK((finalists(times) == std::vector<GridPoint>{{9, 4}}));
  BOOST_TEST(times.size() < 36);
}

BOOST_AUTO_TEST_CASE(a_valley_across_both_knobs_is_followed) {
  const auto valley = [](double a, double b) { return 10 + 5 * std::abs(a + b - 6) - b; };
  BOOST_CHECK((finalists(walk(valley)).at(0) == GridPoint{1, 5}));
}

BOOST_AUTO_TEST_CASE(a_lone_passing_point_is_found_and_no_other_can_win) {
  const auto lone = [](double a, double b) {
    return a == 11 && b == 5 ? std::optional{1.0} : std::nullopt;
  };
  BOOST_CHECK((finalists(walk(lone)) == std::vector<GridPoint>{{11, 5}}));
  BOOST_TEST(finalists(walk([](double, double) { return std::nullopt; })).empty());
}

BOOST_AUTO_TEST_CASE(the_budget_ends_the_search_but_the_start_is_always_measured) {
  const auto flat = [](double, double) { return 1.0; };
  BOOST_TEST(walk(flat, 5).size() == 5);
  BOOST_CHECK((walk(flat, 0) == GridTimes{{{4, 2}, 1.0}}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

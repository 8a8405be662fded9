#include "harness/validate/error_locator.hpp"

#include <boost/test/unit_test.hpp>
#include <functional>

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(error_locator)

BufferSpec buffer_of_shape(const std::vector<std::uint64_t>& shape) {
  BufferSpec buffer;
  buffer.layout = {GH_F32, shape};
  buffer.count = 1;
  for (const auto extent : shape) buffer.count *= extent;
  return buffer;
}

std::string where(const std::vector<std::uint64_t>& shape,
                  const std::function<bool(std::size_t)>& is_wrong) {
  const BufferSpec buffer = buffer_of_shape(shape);
  ErrorLocator locator{buffer};
  for (std::size_t i = buffer.count; i-- > 0;) {
    if (is_wrong(i)) locator.add(i, 2);
  }
  return locator.sentence();
}

BOOST_AUTO_TEST_CASE(runs_and_periods_are_named_along_each_axis) {
  BOOST_TEST(where({100}, [](auto i) { return i >= 96; }) ==
             "The wrong elements are elements 96 to 99.");
  BOOST_TEST(where({100}, [](auto) { return true; }) == "Every element is wrong.");
  BOOST_TEST(where({4, 200}, [](auto i) { return i % 200 % 32 == 31; }) ==
             "The wrong elements are column 31 in every 32 of every row.");
  BOOST_TEST(where({9, 10}, [](auto i) { return i / 10 == 0 || i / 10 >= 7; }) ==
             "The wrong elements are every column of rows 0 and 7 to 8.");
  BOOST_TEST(where({3, 4, 5}, [](auto i) { return i >= 40 && i % 5 == 0; }) ==
             "The wrong elements are column 0 of every row, at index 2 of axis 0.");
}

BOOST_AUTO_TEST_CASE(scattered_elements_are_only_bounded) {
  BOOST_TEST(where({5, 5}, [](auto i) { return i % 6 == 0 && i > 0; }) ==
             "The wrong elements lie within columns 1 to 4 of rows 1 to 4.");
  BOOST_TEST(where({100}, [](auto i) { return i == 1 || i == 3 || i == 5 || i == 50; }) ==
             "The wrong elements are 4 elements between 1 and 50.");
}

BOOST_AUTO_TEST_CASE(the_worst_tile_has_the_largest_error_and_not_the_most_errors) {
  const BufferSpec buffer = buffer_of_shape({2, 50, 70});  // tiles of 4 by 4, 18 in a row
  ErrorLocator locator{buffer};
  for (const std::size_t i : {0, 1, 2}) locator.add(i, 2);
  locator.add(99 * 70 + 69, 9);
  const ErrorMap map = locator.record().map.value_or(ErrorMap{});
  BOOST_TEST_REQUIRE(map.counts.size() == 25U * 18);
  BOOST_TEST(map.worst_tile == 25U * 18 - 1);
  BOOST_TEST(map.counts.front() == 3U);
  BOOST_TEST(map.bound_used.back() == 9);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

#include "harness/validate/mutations.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <vector>

#include "gpuharness/buffer.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(mutations)

template <class T>
Elements view(std::vector<T>& items) {
  return {gh::type_of<T>(), std::as_writable_bytes(std::span{items})};
}

template <class T>
std::vector<T> mutated(void (*change)(const Elements&), std::vector<T> items) {
  change(view(items));
  return items;
}

BOOST_AUTO_TEST_CASE(the_lost_element_is_of_middling_size) {
  using Items = std::vector<int>;
  BOOST_TEST(mutated<int>(zero_typical_element, {0, 9, 0, 1, 0, -5}) == (Items{0, 9, 0, 1, 0, 0}));
  BOOST_TEST(mutated<int>(zero_typical_element, {}).empty());
}

BOOST_AUTO_TEST_CASE(swapping_finds_neighbours_that_differ) {
  BOOST_TEST(mutated<int>(swap_neighbours, {1, 7, 7, 7}) == (std::vector{7, 1, 7, 7}));
  BOOST_TEST(mutated<int>(shift_by_one, {1, 2, 3}) == (std::vector{3, 1, 2}));
}

BOOST_AUTO_TEST_CASE(half_precision_keeps_eleven_bits_and_any_range) {
  BOOST_TEST(mutated<double>(round_to_half_precision, {2047, 2049, 2051, 0x1.001p100}) ==
             (std::vector<double>{2047, 2048, 2052, 0x1p100}));
}

BOOST_AUTO_TEST_CASE(a_copy_repeats_and_converts_its_source) {
  std::vector<double> source{2.5, HUGE_VAL};
  std::vector<std::int16_t> target(3, 1);
  copy_through(view(source), view(target));
  BOOST_TEST(target == (std::vector<std::int16_t>{2, 0, 2}));
}

BOOST_AUTO_TEST_CASE(a_complex_number_moves_whole_and_both_its_parts_lose_bits) {
  using Items = std::vector<std::complex<float>>;
  BOOST_TEST(mutated(shift_by_one, Items{{1, 2}, {3, 4}}) == (Items{{3, 4}, {1, 2}}));
  BOOST_TEST(mutated(swap_neighbours, Items{{1, 2}, {1, -2}}) == (Items{{1, -2}, {1, 2}}));
  BOOST_TEST(mutated(round_to_half_precision, Items{{2049, 2051}}) == (Items{{2048, 2052}}));
}

BOOST_AUTO_TEST_CASE(a_16_bit_real_is_mutated_by_more_than_its_own_rounding) {
  BOOST_TEST(mutated(round_to_half_precision, std::vector{gh::Half{1039}})[0] == 1024.0F);
  BOOST_TEST(mutated(scale_by_a_thousandth, std::vector{gh::Half{64}})[0] == 65.0F);
  BOOST_TEST(mutated(scale_by_a_thousandth, std::vector{gh::BFloat16{64}})[0] == 72.0F);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

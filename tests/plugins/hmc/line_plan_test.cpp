#include "plugins/hmc/tuned/general/line_plan.hpp"

#include <boost/test/unit_test.hpp>
#include <numeric>

namespace hmc::pruned::general {
BOOST_AUTO_TEST_SUITE(line_plan)

using List = std::vector<unsigned>;

BOOST_AUTO_TEST_CASE(exactly_the_lengths_made_of_2_3_and_5_have_radices) {
  constexpr std::uint64_t all_their_factors = 2048ULL * 729 * 625;
  for (unsigned length = 2; length <= 2048; ++length) {
    const List factors = radices_of(length);
    const unsigned product = std::reduce(factors.begin(), factors.end(), 1U, std::multiplies{});
    BOOST_TEST(product == (all_their_factors % length == 0 ? length : 1));
    BOOST_TEST(factors.size() <= sizeof(LinePlan::radices));
  }
  BOOST_TEST(radices_of(120) == (List{12, 10}));
}

BOOST_AUTO_TEST_CASE(the_frequencies_end_in_digit_reversed_order) {
  BOOST_TEST(wave_slots({2, 2, 2}) == (List{0, 4, 2, 6, 1, 5, 3, 7}));
  BOOST_TEST(wave_slots({3, 2}) == (List{0, 2, 4, 1, 3, 5}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace hmc::pruned::general

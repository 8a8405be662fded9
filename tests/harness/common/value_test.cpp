#include "harness/common/value.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(values)

BOOST_AUTO_TEST_CASE(every_spelling_of_an_integer_gives_the_same_value) {
  for (const char* text : {"1000000", "1_000_000", "1e6", "1E+6", "1000000.0", "10^6", "+1000000",
                           " 1000000 ", "2^20-48576", "2 ^ 20 - 48576"}) {
    BOOST_TEST(parse_integer(text).value_or(0) == 1'000'000, text);
  }
}

BOOST_AUTO_TEST_CASE(integers_are_exact_to_64_bits) {
  using Int64 = std::numeric_limits<std::int64_t>;
  BOOST_TEST(parse_integer("2^63-1").value_or(0) == Int64::max());
  BOOST_TEST(parse_integer("-2^63").value_or(0) == Int64::min());
  BOOST_TEST(parse_integer("9007199254740993").value_or(0) == (std::int64_t{1} << 53) + 1);
}

BOOST_AUTO_TEST_CASE(what_is_no_exact_integer_is_refused) {
  for (const char* text :
       {"", "1.5", "2^63", "2^-1", "1e30", "12k", "1,000", "--1", "2^", "nan", "inf", "1 2"}) {
    BOOST_TEST(!parse_integer(text).has_value(), text);
  }
}

BOOST_AUTO_TEST_CASE(reals_are_finite_and_may_be_powers) {
  BOOST_TEST(parse_real("2^-24").value_or(0) == 0x1p-24);
  BOOST_TEST(parse_real("-.5").value_or(0) == -0.5);
  for (const char* text : {"1e999", "nan", "inf", "0,5"}) BOOST_TEST(!parse_real(text), text);
}

BOOST_AUTO_TEST_CASE(a_refused_setting_says_what_it_accepts) {
  BOOST_TEST(test::refusal([] { integer_setting("vt", "17", 1, 16); }) ==
             R"("vt" must be an integer from 1 to 16, not "17".)");
  BOOST_TEST(test::contains(test::refusal([] { choice_setting("dtype", "F32", {"i8", "f32"}); }),
                            R"(Did you mean "f32"?)"));
  BOOST_TEST(boolean_setting("in_place", "Yes"));
  BOOST_TEST(test::contains(test::refusal([] { boolean_setting("in_place", "2"); }), "true or"));
}

BOOST_AUTO_TEST_CASE(any_number_reads_back_from_its_spelling) {
  std::mt19937_64 random{1};
  for (int round = 0; round < 2000; ++round) {
    const std::int64_t integer = static_cast<std::int64_t>(random()) >> (round % 64);
    BOOST_TEST((parse_integer(spell(integer)) == integer), integer);
    const auto real = std::bit_cast<double>(random());
    if (std::isfinite(real)) BOOST_TEST((parse_real(spell(real)) == real), real);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

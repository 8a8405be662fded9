#include "harness/validate/comparison.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/harness/validate/trial.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(comparison)

BOOST_AUTO_TEST_CASE(each_element_has_its_own_tolerance) {
  Trial<float> trial{2};
  trial.ref.expect(trial.y, 0, 1024, 1);
  trial.ref.expect(trial.y, 1, 1, 0x1p-22);
  BOOST_TEST(trial.verdict({1024.5F, 1}) == "passed");
  BOOST_TEST(trial.accuracy.bound_used == 0.5);
  BOOST_TEST(trial.accuracy.max_abs_error == 0.5);
  BOOST_TEST(trial.accuracy.max_rel_error == 0x1p-11);
  BOOST_TEST(trial.accuracy.max_ulp == 4096);
  BOOST_TEST(trial.verdict({1025, 1 + 0x1p-22F}) == "passed");
  BOOST_TEST(trial.verdict({1024, 1 + 0x3p-23F}) ==
             R"(1 of 2 elements of "y" is outside the tolerance: [1])");
  BOOST_TEST(trial.accuracy.bound_used == 1.5);
}

// After the first batch, elements that share a rule take a shorter way through the comparison.
BOOST_AUTO_TEST_CASE(an_element_is_judged_alike_wherever_it_lies) {
  using State = void (*)(Trial<float>&, std::size_t);
  const std::array<State, 5> rules{
      [](Trial<float>& t, std::size_t i) { t.ref.expect_bits(t.y, i, 1.0F); },
      [](Trial<float>& t, std::size_t i) { t.ref.expect(t.y, i, 1, 0x1p-20); },
      [](Trial<float>& t, std::size_t i) { t.ref.expect_elementwise(t.y, i, {1.0}, 4); },
      [](Trial<float>& t, std::size_t i) { t.ref.expect_sum(t.y, i, 1, 2); },
      [](Trial<float>& t, std::size_t i) {
        t.ref.expect_within(t.y, i, 1, {1, 0x1p-24, 0x1p-22});
      }};
  const auto judged = [](State state, std::size_t place, float value) {
    Trial<float> trial{1000};
    trial.depth = 8;
    trial.are_inputs_random = true;
    for (std::size_t i = 0; i < trial.y.count; ++i) state(trial, i);
    std::vector<float> got(trial.y.count, 1);
    got[place] = value;
    const bool passed = trial.verdict(got) == "passed";
    const Accuracy& a = trial.accuracy;
    return std::tuple{passed,    a.max_abs_error, a.max_rel_error, a.max_ulp,          a.bound_used,
                      a.checked, a.allowance,     a.ulp_histogram, a.statistical_used, a.rms_ratio};
  };
  for (const State state : rules) {
    for (const float value : {1 + 0x1p-23F, 1 - 0x1p-22F, 1.001F, -1.0F, NAN, INFINITY}) {
      const auto at_the_start = judged(state, 3, value);
      BOOST_TEST(std::get<0>(at_the_start) == (state != rules[0] && std::abs(value - 1) < 1e-6));
      for (const std::size_t place : {256, 511, 999})
        BOOST_TEST((judged(state, place, value) == at_the_start), value << " at " << place);
    }
  }
}

BOOST_AUTO_TEST_CASE(nan_and_infinity_pass_only_where_they_are_expected) {
  const std::vector<float> kinds{1, NAN, INFINITY, -INFINITY};
  for (std::size_t wanted = 0; wanted < kinds.size(); ++wanted) {
    for (std::size_t got = 0; got < kinds.size(); ++got) {
      Trial<float> trial{1};
      trial.ref.expect(trial.y, 0, kinds[wanted], 1e300);
      BOOST_TEST((trial.verdict({kinds[got]}) == "passed") == (wanted == got), wanted << got);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_tolerance_that_could_pass_anything_is_refused) {
  for (const double allowed : {double{INFINITY}, double{NAN}, -1.0}) {
    Trial<double> trial{1};
    trial.ref.expect(trial.y, 0, 1, allowed);
    BOOST_TEST(test::contains(trial.verdict({1}), "negative or not finite"));
  }
}

BOOST_AUTO_TEST_CASE(same_bits_means_the_same_zero_and_any_nan) {
  Trial<float> trial{2};
  trial.ref.expect_bits(trial.y, 0, -0.0F);
  trial.ref.expect_bits(trial.y, 1, NAN);
  BOOST_TEST(trial.verdict({-0.0F, std::bit_cast<float>(0xff80'0001)}) == "passed");
  BOOST_TEST(test::contains(trial.verdict({0.0F, NAN}), "is zero of the wrong sign: [0]"));
}

BOOST_AUTO_TEST_CASE(integers_are_compared_beyond_the_precision_of_double) {
  Trial<std::int64_t> trial{1};
  trial.ref.expect_bits(trial.y, 0, std::int64_t{1} << 62);
  BOOST_TEST(trial.verdict({std::int64_t{1} << 62}) == "passed");
  BOOST_TEST(test::contains(trial.verdict({(std::int64_t{1} << 62) + 1}), "is wrong"));
}

BOOST_AUTO_TEST_CASE(a_sums_tolerance_grows_with_the_declared_depth) {
  Trial<float> trial{1};
  trial.ref.expect_sum(trial.y, 0, 0, 0x1p24);  // so that each rounding allows 1
  BOOST_TEST(test::contains(trial.verdict({0}), "does not declare"));
  trial.depth = 9;
  BOOST_TEST(trial.verdict({10}) == "passed");
  BOOST_TEST(test::contains(trial.verdict({10.001F}), "outside the tolerance"));
}

BOOST_AUTO_TEST_CASE(sums_that_share_a_magnitude_keep_their_own_further_terms) {
  Trial<float> trial{2};
  trial.ref.expect_sums(trial.y, 0x1p24, [](std::size_t i) {
    return std::pair{100 * static_cast<double>(i), 5 * static_cast<double>(i)};
  });
  trial.depth = 9;
  BOOST_TEST(trial.verdict({10, 115}) == "passed");
  BOOST_TEST(test::contains(trial.verdict({10.001F, 115.001F}), "2 of 2 elements"));
}

BOOST_AUTO_TEST_CASE(the_worst_elements_are_shown_first_wherever_they_lie) {
  Trial<double> trial{200'000};
  for (std::size_t i = 0; i < trial.y.count; ++i) trial.ref.expect(trial.y, i, 0, 1);
  std::vector<double> got(trial.y.count);
  std::iota(got.begin(), got.begin() + 12, 0);
  got.back() = 50;
  BOOST_TEST(trial.verdict(got) == R"(11 of 200000 elements of "y" are outside the tolerance: )"
                                   "[199999], [11], [10], [9], [8], ...");
  BOOST_TEST(trial.details.at(0) == "y[199999]: got 50, expected 0, allowed 1");
}

BOOST_AUTO_TEST_CASE(elements_outside_a_sample_must_be_written_and_finite) {
  Trial<float> trial{2};
  trial.ref.sampled(trial.y);
  trial.ref.expect(trial.y, 0, 1, 0);
  BOOST_TEST(trial.verdict({1, 99}) == "passed");
  BOOST_TEST(trial.accuracy.checked == 1);
  BOOST_TEST(trial.accuracy.total == 2);
  BOOST_TEST(test::contains(trial.verdict({1, INFINITY}), "NaN or infinite: [1]"));
  BOOST_TEST(trial.verdict({1, std::bit_cast<float>(0x7b7b'7b7b)}, finite_poison) == "passed");
  BOOST_TEST(test::contains(trial.verdict({1, std::bit_cast<float>(0xffff'ffff)}, nan_poison),
                            "was never written: [1]"));
}

BOOST_AUTO_TEST_CASE(an_index_is_spelled_in_the_buffers_shape) {
  BufferSpec buffer;
  buffer.layout.shape = {2, 3, 5};
  BOOST_TEST(spell_index(buffer, 1 * 15 + 2 * 5 + 4) == "[1, 2, 4]");
}

BOOST_AUTO_TEST_CASE(any_one_element_beyond_its_tolerance_is_found_and_none_within_it) {
  std::mt19937_64 random{1};
  std::uniform_real_distribution<> between{-1, 1};
  for (int round = 0; round < 40; ++round) {
    const std::size_t count = 1 + random() % (2 << (round % 16));
    Trial<double> trial{count};
    std::vector<double> got(count);
    for (std::size_t i = 0; i < count; ++i) {
      const double value = std::ldexp(between(random), static_cast<int>(random() % 600) - 300);
      trial.ref.expect(trial.y, i, value, 1e-6 * std::abs(value));
      got[i] = value * (1 + 0.99e-6 * between(random));
    }
    BOOST_TEST(trial.verdict(got) == "passed");
    const std::size_t wrong = random() % count;
    got[wrong] *= std::array<double, 4>{1 + 2.1e-6, -1, HUGE_VAL, NAN}.at(round % 4);
    const std::string reason = trial.verdict(got);
    BOOST_TEST(reason.starts_with("1 of "), reason);
    BOOST_TEST(reason.ends_with("[" + std::to_string(wrong) + "]"), reason);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

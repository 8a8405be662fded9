#include <kissfft/kissfft.hh>
#include <numbers>
#include <random>

#include "tests/harness/validate/trial.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(allowances)

using Complex = std::complex<float>;
const auto to_a_thousandth = boost::test_tools::tolerance(0.001);

BOOST_AUTO_TEST_CASE(an_elementwise_allowance_follows_the_terms_and_not_their_sum) {
  Trial<float> trial{1};
  trial.ref.expect_elementwise(trial.y, 0, {1024, -1023}, 2);
  BOOST_TEST(trial.expected->allowed[0] == 2 * 2047 * 0x1p-24, to_a_thousandth);
  BOOST_TEST(trial.verdict({1 + 0x1p-13F}) == "passed");
  BOOST_TEST(trial.verdict({1 + 0x1p-11F}) != "passed");
}

BOOST_AUTO_TEST_CASE(a_half_that_underflows_passes) {
  Trial<gh::Half> trial{1};
  trial.ref.expect_elementwise(trial.y, 0, {1e-8}, 1);
  BOOST_TEST(trial.verdict({gh::Half{0}}) == "passed");
  BOOST_TEST(trial.verdict({gh::Half{1e-6}}) != "passed");
}

BOOST_AUTO_TEST_CASE(a_total_allows_any_order_unless_it_is_given_a_depth) {
  std::vector<float> items(1024, 0x1p-24F);
  items[0] = 1;  // added from the front, every other item is lost
  Trial<float> trial{1};
  trial.ref.expect_total(trial.y, 0, std::span{items});
  BOOST_TEST(trial.verdict({1}) == "passed");
  trial.ref.expect_total(trial.y, 0, std::span{items}, {.depth = 10});
  BOOST_TEST(trial.verdict({1}) != "passed");
  BOOST_TEST(trial.verdict({1 + 0x1p-14F}) == "passed");
  trial.ref.expect_total(trial.y, 0, std::span{items}, {.stride = 512});
  BOOST_TEST(*static_cast<double*>(trial.expected->value) == 1 + 0x1p-24);
}

BOOST_AUTO_TEST_CASE(a_dot_product_in_a_wider_type_adds_one_rounding_of_the_result) {
  const std::vector a{gh::Half{100}, gh::Half{-99}};
  const std::vector b{gh::Half{3}, gh::Half{999}, gh::Half{2}};
  Trial<gh::Half> trial{1};
  trial.ref.expect_dot<float>(trial.y, 0, std::span{a}, std::span{b}, {.stride = 2});
  BOOST_TEST(*static_cast<double*>(trial.expected->value) == 102);
  BOOST_TEST(trial.expected->allowed[0] == 102 * 0x1p-11 + 2 * 498 * 0x1p-24, to_a_thousandth);
  trial.ref.expect_dot(trial.y, 0, std::span{a}, std::span{b}, {.stride = 2});
  BOOST_TEST(trial.expected->allowed[0] == 2 * 498 * 0x1p-11, boost::test_tools::tolerance(0.002));
}

BOOST_AUTO_TEST_CASE(a_complex_dot_product_conjugates_nothing) {
  const std::vector<Complex> a{{1, 2}, {0, 1}};
  Trial<Complex> trial{1};
  trial.ref.expect_dot(trial.y, 0, std::span{a}, std::span{a});
  BOOST_TEST(trial.verdict({{-4, 4}}) == "passed");
  BOOST_TEST(trial.verdict({{6, 0}}) != "passed");
}

BOOST_AUTO_TEST_CASE(a_call_that_cannot_be_right_says_why) {
  Trial<gh::Half> trial{1};
  const std::vector<float> items(4096);
  const std::span all{items};
  const auto refusal = [](const auto& body) { return test::refusal<std::logic_error>(body); };
  BOOST_TEST(test::contains(refusal([&] { trial.ref.expect_total(trial.y, 0, all); }),
                            "give a depth, or a wider accumulator"));
  BOOST_TEST(test::contains(refusal([&] { trial.ref.expect_dot(trial.y, 0, all, all.first(9)); }),
                            "too short"));
  const auto state_too_many = [&] {
    gh::parallel_for(2, [&](std::size_t i) { trial.ref.expect(trial.y, i, 0, 0); });
  };
  BOOST_TEST(refusal(state_too_many) == "the reference states element 1 of an output that has 1");
}

BOOST_AUTO_TEST_CASE(the_transform_of_a_lone_item_is_a_wave) {
  constexpr std::size_t n = 2 * 2 * 3 * 5;
  std::vector<double> x(2 * n);
  x[n + 7] = 1;
  Trial<std::complex<double>> trial{2 * n};
  trial.ref.expect_fft(trial.y, std::span{x}, {.length = n});
  std::vector<std::complex<double>> wave(2 * n);
  for (std::size_t k = 0; k < n; ++k) {
    wave[n + k] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(7 * k % n) / n);
  }
  BOOST_TEST(trial.verdict(wave) == "passed");
  BOOST_TEST(trial.accuracy.max_abs_error < 2e-15);
}

BOOST_AUTO_TEST_CASE(a_float_fft_passes_but_not_in_the_other_direction_or_a_thousandth_off) {
  std::mt19937 engine{1};
  std::normal_distribution<float> normal;
  for (const std::size_t n : {3, 16, 97, 360, 4096}) {
    std::vector<Complex> x(n);
    for (Complex& item : x) item = {normal(engine), normal(engine)};
    for (const bool inverse : {false, true}) {
      std::vector<Complex> y(n);
      kissfft<float>{n, inverse}.transform(x.data(), y.data());
      Trial<Complex> trial{n};
      trial.ref.expect_fft(trial.y, std::span{x}, {.inverse = !inverse});
      BOOST_TEST(trial.verdict(y) != "passed", n);
      trial.ref.expect_fft(trial.y, std::span{x}, {.inverse = inverse});
      BOOST_TEST(trial.verdict(y) == "passed", n);
      for (Complex& item : y) item *= 1.001F;
      BOOST_TEST(trial.verdict(y) != "passed", n);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_complex_error_is_the_modulus_of_the_difference) {
  Trial<Complex> trial{1};
  trial.ref.expect(trial.y, 0, {10, -20}, 5);
  BOOST_TEST(trial.verdict({{13, -24}}) == "passed");
  BOOST_TEST(trial.accuracy.bound_used == 1);
  BOOST_TEST(trial.verdict({{14, -24}}) != "passed");
  BOOST_TEST(trial.details.at(0) == "y[0]: got 14-24i, expected 10-20i, allowed 5");
  BOOST_TEST(test::contains(trial.verdict({{10, NAN}}), "NaN or infinite"));

  trial.ref.expect_bits(trial.y, 0, {NAN, 0});
  BOOST_TEST(trial.verdict({{NAN, 0}}) == "passed");
  BOOST_TEST(trial.verdict({{0, 0}}) != "passed");
  BOOST_TEST(trial.verdict({{NAN, 1}}) != "passed");
  BOOST_TEST(test::contains(trial.verdict({{NAN, -0.0F}}), "zero of the wrong sign"));
}

BOOST_AUTO_TEST_CASE(errors_of_16_bit_reals_count_in_their_own_ulps) {
  Trial<gh::BFloat16> trial{1};
  trial.ref.expect(trial.y, 0, 256, 10);
  BOOST_TEST(trial.verdict({gh::BFloat16{262}}) == "passed");
  BOOST_TEST(trial.accuracy.max_ulp == 3);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

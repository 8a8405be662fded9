#include <numbers>
#include <numeric>
#include <random>
#include <unsupported/Eigen/FFT>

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

BOOST_AUTO_TEST_CASE(a_half_that_overflows_passes_as_the_infinity_of_its_sign) {
  Trial<gh::Half> trial{1};
  trial.ref.expect_elementwise(trial.y, 0, {7e4}, 1);
  BOOST_TEST(trial.verdict({gh::Half{7e4}}) == "passed");
  BOOST_TEST(trial.verdict({gh::Half{-7e4}}) != "passed");
  trial.ref.expect_elementwise(trial.y, 0, {6e4}, 1);
  BOOST_TEST(trial.verdict({gh::Half{7e4}}) != "passed");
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

BOOST_AUTO_TEST_CASE(a_dot_product_of_halves_is_made_in_float_unless_another_type_is_named) {
  const std::vector a{gh::Half{100.5}, gh::Half{-99}};
  const std::vector b{gh::Half{3}, gh::Half{999}, gh::Half{2}};
  Trial<gh::Half> trial{1};
  trial.ref.expect_dot(trial.y, 0, std::span{a}, std::span{b}, {.stride = 2});
  BOOST_TEST(*static_cast<double*>(trial.expected->value) == 103.5);
  // Half an ulp of the result, and one step of a tensor core on two products.
  BOOST_TEST(trial.expected->allowed[0] == 64 * 0x1p-11 + 8 * 499.5 * 0x1p-24, to_a_thousandth);
  trial.ref.expect_dot<gh::Half>(trial.y, 0, std::span{a}, std::span{b}, {.stride = 2});
  BOOST_TEST(trial.expected->allowed[0] == 2 * 499.5 * 0x1p-11, to_a_thousandth);
}

BOOST_AUTO_TEST_CASE(a_sum_of_whole_numbers_is_exact_as_long_as_its_magnitude_is) {
  std::vector<float> items{0x1p23F, -0x1p23F + 1, 1};
  Trial<float> trial{1};
  trial.ref.expect_total(trial.y, 0, std::span{items});
  BOOST_TEST(trial.expected->allowed[0] == 0);
  items.back() = 2;
  trial.ref.expect_total(trial.y, 0, std::span{items});
  BOOST_TEST(trial.expected->allowed[0] > 1);
}

// Rows of terms of four kinds: both signs, one sign, a few large among many tiny, and a large
// first.
std::vector<float> random_terms(std::mt19937& engine, std::size_t count, int kind) {
  std::normal_distribution<float> normal;
  std::vector<float> terms(count);
  for (float& term : terms) {
    term = normal(engine);
    if (kind == 1 || kind == 3) term = std::abs(term);
    if (kind == 2) term = std::exp(5 * term);
  }
  if (kind == 3) terms[0] = 0x1p20F;
  return terms;
}

float sum_by_halves(std::span<const float> terms) {
  if (terms.size() == 1) return terms[0];
  return sum_by_halves(terms.first(terms.size() / 2)) +
         sum_by_halves(terms.subspan(terms.size() / 2));
}

BOOST_AUTO_TEST_CASE(float_sums_in_several_orders_stay_inside_the_statistical_bound) {
  std::mt19937 engine{1};
  constexpr std::size_t rows = 32;
  for (int round = 0; round < 24; ++round) {
    const std::size_t count = 2 + engine() % (std::size_t{8} << (round / 2));
    Trial<float> trial{rows};
    trial.are_inputs_random = true;
    std::array<std::vector<float>, 3> sums;
    for (std::size_t row = 0; row < rows; ++row) {
      std::vector<float> terms = random_terms(engine, count, round % 4);
      trial.ref.expect_total(trial.y, row, std::span{terms});
      sums[0].push_back(std::accumulate(terms.begin(), terms.end(), 0.0F));
      sums[1].push_back(sum_by_halves(terms));
      std::ranges::shuffle(terms, engine);
      sums[2].push_back(std::accumulate(terms.begin(), terms.end(), 0.0F));
    }
    for (const std::vector<float>& got : sums) BOOST_TEST(trial.verdict(got) == "passed", round);
  }
}

BOOST_AUTO_TEST_CASE(errors_that_pass_one_by_one_fail_together_but_only_on_random_inputs) {
  Trial<float> trial{100};
  std::vector<float> alternating;
  for (std::size_t i = 0; i < 100; ++i) {
    trial.ref.expect_within(trial.y, i, 1000, {.worst = 100, .bias = 1, .scale = 1});
    alternating.push_back(i % 2 == 0 ? 997 : 1003);
  }
  BOOST_TEST(trial.verdict(std::vector<float>(100, 1018)) == "passed");
  BOOST_TEST(trial.accuracy.statistical_used.value_or(0) == 2, to_a_thousandth);
  BOOST_TEST((trial.accuracy.allowance == ToleranceKind::derived));

  trial.are_inputs_random = true;
  BOOST_TEST(test::contains(trial.verdict(alternating), "root mean square is 2 times"));
  BOOST_TEST(trial.verdict(std::vector<float>(100, 1003)) ==
             "passed");  // one error, which all share
  BOOST_TEST((trial.accuracy.allowance == ToleranceKind::statistical));
  BOOST_TEST(test::contains(trial.verdict(std::vector<float>(100, 1010)), "outside the tolerance"));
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
  BOOST_TEST(test::contains(refusal([&] { trial.ref.expect_elementwise(trial.y, 0, {1}, 4096); }),
                            "State a long sum with expect_total"));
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
      Eigen::FFT<float> fft{{}, Eigen::FFT<float>::Unscaled};
      inverse ? fft.inv(y, x) : fft.fwd(y, x);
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

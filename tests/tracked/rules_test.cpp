// The corners of gh::Tracked: exact results, infinities, underflow, close calls and casts.
#include <boost/test/unit_test.hpp>
#include <list>
#include <numeric>
#include <random>

#include "tests/harness/validate/trial.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(rules)

using Real = gh::Tracked<float>;
constexpr double u = 0x1p-24;

// Declares an arithmetic while it lives.
struct Declared {
  explicit Declared(const gh::Arithmetic& arithmetic) { gh::detail::begin_reference(arithmetic); }
  ~Declared() { gh::detail::begin_reference({}); }
  Declared(const Declared&) = delete;
  Declared& operator=(const Declared&) = delete;
};

template <class T = float>
bool passes(const Real& expected, double got) {
  Trial<T> trial{1};
  trial.are_inputs_random = true;
  trial.ref.expect(trial.y, 0, expected);
  return trial.verdict({static_cast<T>(got)}) == "passed" && trial.accuracy.checked == 1;
}

BOOST_AUTO_TEST_CASE(inputs_are_exact_and_a_constant_has_the_error_of_its_rounding) {
  BOOST_TEST(Real{0.1F}.bound().worst == 0);
  BOOST_TEST(Real{0.25}.bound().worst == 0);
  BOOST_TEST(Real{gh::Half{0.1}}.bound().worst == 0);
  BOOST_TEST(Real{0.1}.bound().worst == 0.1 * u, boost::test_tools::tolerance(1e-6));
  BOOST_TEST(Real{(1 << 24) + 1}.bound().worst >= 1);
  BOOST_TEST((Real{0} * 5 + 0).bound().worst == 0);
}

BOOST_AUTO_TEST_CASE(a_narrower_output_or_a_cast_adds_half_an_ulp) {
  const Real third = Real{1} / 3;
  const double half = gh::Half{1.0 / 3};
  BOOST_TEST(passes<gh::Half>(third, half));
  BOOST_TEST(!passes<gh::Half>(third, half + 0x1p-12));
  BOOST_TEST(!passes(third, half));
  BOOST_TEST(passes(gh::rounded_to<gh::Half>(third), half));
}

BOOST_AUTO_TEST_CASE(a_few_terms_may_be_added_in_any_order) {
  std::mt19937 random{1};  // NOLINT(cert-msc*): a fixed seed
  std::normal_distribution<float> normal;
  for (int round = 0; round < 3000; ++round) {
    std::vector<float> terms(3 + round % 6);
    for (float& term : terms) term = normal(random) * std::exp2(3 * normal(random));
    terms[1] = round % 2 == 0 ? -terms[0] : terms[1];  // the written order then rounds the least
    const Real written =
        std::accumulate(terms.begin() + 2, terms.end(), terms[0] - -Real{terms[1]});
    const double magnitude = std::accumulate(terms.begin(), terms.end(), 0.0,
                                             [](double sum, float x) { return sum + std::abs(x); });
    std::ranges::shuffle(terms, random);
    const float shuffled = std::accumulate(terms.begin(), terms.end(), 0.0F);
    BOOST_TEST_REQUIRE(std::abs(shuffled - written.value()) <= written.bound().statistical());
    BOOST_TEST_REQUIRE(written.bound().worst <=
                       2 * static_cast<double>(terms.size()) * u * magnitude);
  }
}

BOOST_AUTO_TEST_CASE(a_long_loop_is_held_to_its_own_order) {
  Real sum = 0;
  for (int i = 0; i < 1000; ++i) sum += i % 2 == 0 ? 1.5F : -1.5F;
  BOOST_TEST(sum.bound().worst < 1000 * u);
}

BOOST_AUTO_TEST_CASE(a_masked_score_has_the_weight_zero) {
  for (const float mask : {-HUGE_VALF, -1e30F, -1e9F}) {
    const std::vector terms{exp(Real{mask} * 0.125F - 1.5F), exp(Real{0})};
    BOOST_TEST(passes(terms[0] / gh::sum(terms), 0));
    BOOST_TEST(!passes(terms[0] / gh::sum(terms), 1e-30));
    BOOST_TEST(passes(terms[1] / gh::sum(terms), 1));
  }
}

BOOST_AUTO_TEST_CASE(a_sigmoid_whose_exponential_overflows_may_be_zero) {
  const auto sigmoid = [](Real x) { return 1 / (1 + exp(-x)); };
  for (const float x : {-89.0F, -100.0F, -500.0F, -1e4F}) BOOST_TEST(passes(sigmoid(x), 0), x);
  BOOST_TEST(!passes(sigmoid(-80), 0));
}

BOOST_AUTO_TEST_CASE(subnormal_numbers_may_be_flushed_only_where_that_is_declared) {
  BOOST_TEST(!passes(Real{1e-20F} * 1e-20F, 0));
  BOOST_TEST(!passes(Real{1e-40F} * 1e30F, 0));
  const Declared declared{{.flush_to_zero = true}};
  BOOST_TEST(passes(Real{1e-20F} * 1e-20F, 0));
  BOOST_TEST(passes(Real{1e-40F} * 1e30F, 0));
  BOOST_TEST(passes(gh::dot(std::array{1e-40F}, std::array{1e30F}), 0));
  BOOST_TEST(!passes(Real{1e-18F} * 1e-18F, 0));
}

// The guide allows __expf(50) an error of 2 + 58 ulps, and __sinf one of 2^-21.41.
BOOST_AUTO_TEST_CASE(the_errors_of_intrinsics_pass_only_where_fast_math_is_declared) {
  const double fast_exp = std::exp(50.0) + 59 * 0x1p49;
  const double fast_sin = std::sin(0x1p-10) + 3.5e-7;
  BOOST_TEST(!passes(exp(Real{50}), fast_exp));
  BOOST_TEST(!passes(sin(Real{0x1p-10}), fast_sin));
  const Declared declared{{.fast_math = true}};
  BOOST_TEST(passes(exp(Real{50}), fast_exp));
  BOOST_TEST(passes(sin(Real{0x1p-10}), fast_sin));
  BOOST_TEST(!passes(exp(Real{50}), std::exp(50.0) * 1.0001));
}

BOOST_AUTO_TEST_CASE(where_first_order_fails_all_that_follows_is_unbounded) {
  const Real noise = Real{0.1F} * 3 - 0.3F;
  for (const Real& lost : {1 / noise, log(abs(noise)), sqrt(abs(noise)), exp(noise * 1e9F),
                           floor(noise), pow(abs(noise), -2)}) {
    BOOST_TEST(!lost.is_bounded());
    for (const Real& later : {0 * lost, tanh(lost), fmax(lost, 1e30F), gh::sum({lost, noise}),
                              gh::dot(std::array{lost}, std::array{0.0F}), Real{HUGE_VALF} + lost})
      BOOST_TEST(!later.is_bounded());
  }
  BOOST_TEST(passes(floor(noise + 2.5F), 2));
  BOOST_TEST(passes(fmax(noise - 1, 0), 0));
  BOOST_TEST(passes(sqrt(Real{0} * 0), 0));
}

BOOST_AUTO_TEST_CASE(a_close_comparison_leaves_the_elements_that_follow_it_unchecked) {
  const Declared fresh{{}};
  Trial<float> trial{4};
  const auto step = [](float x) { return Real{x} * 3 > 0.3F ? Real{1} : Real{0}; };
  trial.ref.expect(trial.y, 0, step(0.2F));
  const Real close = step(0.1F);
  trial.ref.expect(trial.y, 1, close);
  trial.ref.expect(trial.y, 2, 2 * close);
  trial.ref.expect(trial.y, 3, step(0.05F));
  BOOST_TEST(trial.verdict({1, 1, 2, 0}) == "passed");
  BOOST_TEST(trial.accuracy.checked == 2U);
  BOOST_TEST(trial.verdict({1, 0, 0, 1}) != "passed");
}

BOOST_AUTO_TEST_CASE(
    a_sum_of_whole_numbers_is_exact_unless_the_declared_arithmetic_cannot_hold_it) {
  const std::vector<float> items{2049, -7, 12};
  BOOST_TEST(gh::sum(items).bound().worst == 0);
  BOOST_TEST(gh::sum(std::list<float>(items.begin(), items.end())).value() == 2054);
  BOOST_TEST(gh::dot(items, items).bound().worst == 0);
  BOOST_TEST(gh::mean(std::array{-1.0F, 1.0F}).bound().worst > 0);
  {
    const Declared declared{{.tensor_cores = gh::Format::tf32}};
    BOOST_TEST(gh::sum(items).bound().worst == 0);
    BOOST_TEST(passes(gh::dot(items, std::array{1, 1, 1}), 2053));
  }
  const Declared declared{{.accumulator = gh::Format::f16}};
  BOOST_TEST(passes(gh::sum(items), 2052));
}

BOOST_AUTO_TEST_CASE(equal_computed_terms_may_all_round_the_same_way) {
  std::vector<Real> terms(4096, exp(Real{-8}));
  terms[0] = 1;
  float total = 0;
  for (const Real& term : terms) total += static_cast<float>(term.value());
  BOOST_TEST(passes(gh::sum(terms), total));
}

// A tensor core of an H100 leaves such a sum 6.6% low.
BOOST_AUTO_TEST_CASE(a_long_positive_sum_on_fp8_tensor_cores_may_come_out_low) {
  const std::vector<float> items(4096, 1.125F);
  const Declared declared{{.tensor_cores = gh::Format::e4m3}};
  BOOST_TEST(passes(gh::dot(items, items), 0.934 * 4096 * 1.125 * 1.125));
  BOOST_TEST(!passes(gh::dot(items, items), 0));
}

BOOST_AUTO_TEST_CASE(expect_dot_states_what_gh_dot_does) {
  const std::vector<float> a{0.3F, -1.7F, 2.9F};
  const Declared declared{{.tensor_cores = gh::Format::tf32}};
  Trial<float> trial{2};
  trial.ref.expect_dot(trial.y, 0, std::span{a}, std::span{a});
  trial.ref.expect(trial.y, 1, gh::dot(a, a));
  BOOST_TEST(trial.expected->allowed[0] > 0x1p-10);
  BOOST_TEST(trial.expected->allowed[0] == trial.expected->allowed[1]);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

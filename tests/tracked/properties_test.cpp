// gh::Tracked against real arithmetic, on seeded random formulas and arguments.
#include <boost/test/unit_test.hpp>
#include <functional>
#include <map>
#include <tuple>

#include "tests/tracked/random_formula.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(properties)

template <class T, class Got>
bool is_inside(const gh::Tracked<T>& expected, Got got) {
  return std::abs(gh::widened(got) - expected.value()) <= expected.bound().statistical();
}

bool can_judge(const Real& expected) {
  return expected.is_bounded() && std::abs(expected.value()) < 1e30;
}

std::vector<float> normal_inputs(std::mt19937& engine, std::size_t count, float mean = 0) {
  std::normal_distribution<float> normal{mean};
  std::vector<float> inputs(count);
  for (float& input : inputs) input = normal(engine);
  return inputs;
}

BOOST_AUTO_TEST_CASE(random_formulas_in_float_stay_inside_in_every_order) {
  std::mt19937 engine{1};
  int judged = 0;
  for (int round = 0; round < 400; ++round) {
    const Formula formula = random_formula(engine, 1 + round % 4);
    for (const float mean : {0.0F, 0.0F, 0.0F, 3.0F, 1000.0F}) {
      const std::vector inputs = normal_inputs(engine, Formula::input_count, mean);
      const auto expected = evaluate<Real>(formula, inputs, Order::forward);
      if (!can_judge(expected)) continue;
      ++judged;
      for (const Order order : {Order::forward, Order::backward, Order::by_halves, Order::fused})
        BOOST_TEST(is_inside(expected, evaluate<float>(formula, inputs, order)), "round " << round);
    }
  }
  BOOST_TEST(judged > 1800);
}

// A few mutants cannot be seen, such as a change to the argument of a maximum that never wins.
BOOST_AUTO_TEST_CASE(mutants_of_random_formulas_fall_outside) {
  std::mt19937 engine{2};
  int visible = 0;
  int caught = 0;
  for (int round = 0; round < 400; ++round) {
    const Formula formula = random_formula(engine, 1 + round % 3);
    Formula mutant = formula;
    mutate(mutant, engine);
    bool differs = false;
    bool is_outside = false;
    for (int draw = 0; draw < 64 && !is_outside; ++draw) {
      const std::vector inputs = normal_inputs(engine, Formula::input_count);
      const auto expected = evaluate<Real>(formula, inputs, Order::forward);
      const auto got = evaluate<float>(mutant, inputs, Order::forward);
      differs = differs || got != evaluate<float>(formula, inputs, Order::forward);
      is_outside = can_judge(expected) && !is_inside(expected, got);
    }
    visible += differs ? 1 : 0;
    caught += is_outside ? 1 : 0;
  }
  BOOST_TEST_MESSAGE(caught << " of " << visible << " mutants were caught");
  BOOST_TEST(visible > 360);
  BOOST_TEST(caught >= 0.95 * visible);
}

struct Function {
  std::function<Real(Real)> tracked;
  std::function<gh::Tracked<double>(gh::Tracked<double>)> tracked_double;
  std::function<float(float)> in_float;
  std::function<long double(long double)> exact;

  template <class F>
  Function(F f) : tracked{f}, tracked_double{f}, in_float{f}, exact{f} {}
};

std::map<std::string, Function> all_functions() {
  using namespace std;  // NOLINT(google-build-using-namespace): each of its functions is called
  const auto rsqrt_of = []<class X>(X x) {
    if constexpr (is_floating_point_v<X>) {
      return 1 / sqrt(x);
    } else {
      return rsqrt(x);
    }
  };
  const auto exp10_of = []<class X>(X x) {
    if constexpr (is_floating_point_v<X>) {
      return pow(X{10}, x);
    } else {
      return exp10(x);
    }
  };
#define CALL(expression) {#expression, []<class X>(X x) { return X(expression); }}
  return {CALL(exp(x)),          CALL(exp2(x)),      CALL(expm1(x)),        CALL(log(x)),
          CALL(log2(x)),         CALL(log10(x)),     CALL(log1p(x)),        CALL(sqrt(x)),
          CALL(cbrt(x)),         CALL(sin(x)),       CALL(cos(x)),          CALL(tan(x)),
          CALL(asin(x)),         CALL(acos(x)),      CALL(atan(x)),         CALL(sinh(x)),
          CALL(cosh(x)),         CALL(tanh(x)),      CALL(asinh(x)),        CALL(acosh(x)),
          CALL(atanh(x)),        CALL(erf(x)),       CALL(erfc(x)),         CALL(pow(x, X(2.5))),
          CALL(pow(x, X(-3))),   CALL(pow(X(3), x)), CALL(atan2(x, X(-2))), CALL(atan2(X(2), x)),
          CALL(hypot(x, X(2))),  CALL(3 / x),        CALL(x * x),           {"rsqrt(x)", rsqrt_of},
          {"exp10(x)", exp10_of}};
#undef CALL
}

float random_argument(std::mt19937& engine) {
  const float size = std::exp2(std::uniform_real_distribution<float>{-6, 4}(engine));
  return engine() % 2 == 0 ? size : -size;
}

BOOST_AUTO_TEST_CASE(the_hosts_functions_stay_inside_but_not_with_an_error_of_16_ulps) {
  std::mt19937 engine{3};
  for (const auto& [name, f] : all_functions()) {
    for (int draw = 0; draw < 200; ++draw) {
      const float x = random_argument(engine);
      const float got = f.in_float(x);
      if (!std::isnormal(got)) continue;
      BOOST_TEST(is_inside(f.tracked(x), got), name << " at " << x);
      BOOST_TEST(!is_inside(f.tracked(x), got * (1 + 0x1p-19F)), name << " at " << x);
      BOOST_TEST(is_inside(f.tracked_double(x), static_cast<double>(f.exact(x))),
                 name << " at " << x);
    }
  }
}

// The slopes in the rules against differences of the functions themselves.
BOOST_AUTO_TEST_CASE(a_bound_covers_the_error_of_the_argument_and_is_tight_while_that_is_small) {
  std::mt19937 engine{4};
  for (const auto& [name, f] : all_functions()) {
    for (int draw = 0; draw < 300; ++draw) {
      const double x = random_argument(engine);
      const double error = std::exp2(draw % 3 == 0 ? -24 : -static_cast<int>(engine() % 10));
      const auto result = f.tracked_double({x, gh::ErrorBound{error, error, 0}});
      if (!std::isfinite(result.value())) continue;
      BOOST_TEST((result.is_bounded() || error > 1e-6), name << " at " << x);
      if (!result.is_bounded()) continue;
      const auto change = [&](double by) { return std::abs(f.exact(x + by) - f.exact(x)); };
      const long double moved = std::max(change(error), change(-error));
      const double allowed = result.bound().statistical();
      BOOST_TEST(moved <= allowed, name << " at " << x << " with " << error);
      if (error < 1e-6) {
        BOOST_TEST(allowed <= 1.01 * moved + 1e-14 * (1 + std::abs(result.value())),
                   name << " at " << x);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(complex_formulas_in_float_stay_inside_but_not_with_a_conjugate) {
  using Complex = std::complex<float>;
  const auto formula = [](auto a, auto b, auto c) {
    return (a * b + c) / (b - c) * exp(a) * abs(c);
  };
  std::mt19937 engine{5};
  for (int draw = 0; draw < 500; ++draw) {
    const std::vector x = normal_inputs(engine, 6);
    const std::vector<Complex> z{{x[0], x[1]}, {x[2], x[3]}, {x[4], x[5]}};
    using Tracked = gh::Tracked<Complex>;
    const Tracked expected = formula(Tracked{z[0]}, Tracked{z[1]}, Tracked{z[2]});
    BOOST_TEST(is_inside(expected, formula(z[0], z[1], z[2])));
    BOOST_TEST(!is_inside(expected, formula(z[0], std::conj(z[1]), z[2])));
    BOOST_TEST(is_inside(gh::dot(z, z), z[2] * z[2] + z[1] * z[1] + z[0] * z[0]));
    BOOST_TEST(is_inside(norm(Tracked{z[0]}), std::norm(z[0])));
  }
}

// As on the input set "shifted". From some length on, the terms differ by less than an ulp of the
// sum.
BOOST_AUTO_TEST_CASE(a_serial_sum_of_terms_around_a_large_mean_stays_inside) {
  std::mt19937 engine{7};
  for (int draw = 0; draw < 27; ++draw) {
    const float mean = std::uniform_real_distribution<float>{700, 1400}(engine);
    const std::vector x = normal_inputs(engine, 512U << (draw / 3), mean);
    BOOST_TEST(is_inside(gh::sum(x), sum_in(Order::forward, x)), x.size());
    BOOST_TEST(is_inside(gh::dot(x, x), dot_in(Order::fused, x, x)), x.size());
  }
}

// The harness's two tests, on 32 sums in float of term(x, y), for x and y of the type T.
template <class T, class Term>
bool serial_sums_pass(std::size_t count, float mean, const Term& term, float (*stored)(float)) {
  constexpr int rows = 32;
  std::mt19937 engine{8};
  double squares = 0;
  for (int row = 0; row < rows; ++row) {
    const std::vector inputs = normal_inputs(engine, 2 * count, mean);
    std::vector<Real> terms;
    float got = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const float x = T{inputs[k]};
      const float y = T{inputs[count + k]};
      terms.push_back(term(Real{x}, Real{y}));
      got += stored(term(x, y));
    }
    const Real expected = gh::sum(terms);
    if (!is_inside(expected, got)) return false;
    const double excess = std::abs(got - expected.value()) - expected.bound().bias;
    if (excess > 0) squares += std::pow(excess / expected.bound().scale, 2);
  }
  return squares <= rows;
}

using SixteenBitTypes = std::tuple<gh::Half, gh::BFloat16>;

// Such terms have few digits and few values, so their roundings are not independent.
BOOST_AUTO_TEST_CASE_TEMPLATE(serial_sums_of_16_bit_data_pass_but_not_with_terms_in_16_bits, T,
                              SixteenBitTypes) {
  const auto square = [](auto x, auto) { return x * x; };
  const auto distance = [](auto x, auto y) { return (x - y) * (x - y); };
  const auto kept = [](float term) { return term; };
  const auto narrowed = [](float term) -> float { return T{term}; };
  for (const float mean : {0.0F, 4.0F, 11.0F}) {
    for (const std::size_t count : {300, 1000, 4096}) {
      BOOST_TEST_INFO_SCOPE(count << " terms around " << mean);
      BOOST_TEST(serial_sums_pass<T>(count, mean, square, kept));
      BOOST_TEST(serial_sums_pass<T>(count, mean, distance, kept));
    }
  }
  BOOST_TEST(!serial_sums_pass<T>(300, 0, square, narrowed));
  BOOST_TEST(!serial_sums_pass<T>(300, 0, distance, narrowed));
}

// As on the input set "shifted", where the factors have only a handful of values.
BOOST_AUTO_TEST_CASE_TEMPLATE(serial_dot_products_of_nearly_equal_16_bit_data_stay_inside, T,
                              SixteenBitTypes) {
  const double centre = 0.5 / gh::precision_of<T>().unit_roundoff;
  std::mt19937 engine{9};
  for (int draw = 0; draw < 40; ++draw) {
    const auto mean = static_cast<float>(centre * std::uniform_real_distribution{1.0, 2.0}(engine));
    std::vector a = normal_inputs(engine, 512U << (draw / 5), mean);
    std::vector b = normal_inputs(engine, a.size(), mean);
    for (float& item : a) item = T{item};
    for (float& item : b) item = T{item};
    BOOST_TEST(is_inside(gh::sum(a), sum_in(Order::forward, a)), a.size());
    BOOST_TEST(is_inside(gh::dot(a, a), dot_in(Order::fused, a, a)), a.size());
    BOOST_TEST(is_inside(gh::dot(a, b), dot_in(Order::fused, a, b)), a.size());
  }
}

// The step of an A100's tensor core: align to the largest, cut toward zero, add, and cut again.
float tensor_core_dot(std::span<const float> a, std::span<const float> b, std::size_t per_step,
                      float (*operand)(float)) {
  const auto cut = [](double x, int exponent) {
    return std::ldexp(std::trunc(std::ldexp(x, -exponent)), exponent);
  };
  double total = 0;
  for (std::size_t first = 0; first < a.size(); first += per_step) {
    std::vector terms{total};
    for (std::size_t k = first; k < std::min(first + per_step, a.size()); ++k)
      terms.push_back(double{operand(a[k])} * operand(b[k]));
    const int top =
        std::ilogb(std::ranges::max(terms, {}, [](double x) { return std::abs(x); }) + 1e-300);
    total = 0;
    for (const double term : terms) total += cut(term, top - 24);
    total = cut(total, std::ilogb(total + 1e-300) - 23);
  }
  return static_cast<float>(total);
}

BOOST_AUTO_TEST_CASE(tensor_cores_stay_inside_only_where_they_are_declared) {
  struct Mode {
    gh::Format format;
    std::size_t per_step;
    float (*operand)(float);
  };
  const std::array modes{
      Mode{
          gh::Format::tf32, 4,
          [](float x) { return std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) & ~0x1fffU); }},
      Mode{gh::Format::f16, 8, [](float x) -> float { return gh::Half{x}; }},
      Mode{gh::Format::bf16, 8, [](float x) -> float { return gh::BFloat16{x}; }}};
  std::mt19937 engine{6};
  for (const Mode& mode : modes) {
    int outside_when_undeclared = 0;
    for (int draw = 0; draw < 60; ++draw) {
      const std::size_t count = 1 + engine() % (4U << (draw / 6));
      const float mean = std::array{0.0F, 5.0F, 1027.0F}.at(draw % 3);
      std::vector a = normal_inputs(engine, count, mean);
      const std::vector b = normal_inputs(engine, count, mean);
      for (float& item : a) item *= draw % 2 == 0 ? 1 : 1e-7F;  // subnormal in half precision
      const float got = tensor_core_dot(a, b, mode.per_step, mode.operand);
      gh::detail::begin_reference({.tensor_cores = mode.format});
      BOOST_TEST(is_inside(gh::dot(a, b), got), "draw " << draw);
      gh::detail::begin_reference({});
      outside_when_undeclared += is_inside(gh::dot(a, b), got) ? 0 : 1;
    }
    BOOST_TEST(outside_when_undeclared > 36);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

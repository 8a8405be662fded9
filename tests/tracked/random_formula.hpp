// Seeded random formulas, which can be evaluated in float or in gh::Tracked.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <span>
#include <vector>

#include "gpuharness/tracked_sums.hpp"

namespace test {

struct Formula {
  enum Kind : std::uint8_t {
    input,
    constant,
    add,
    subtract,
    multiply,
    divide,
    maximum,
    call,
    sum,
    dot
  };
  static constexpr std::size_t input_count = 64;
  static constexpr std::size_t function_count = 8;

  Kind kind = input;
  std::size_t which = 0;  // input, constant or function
  std::vector<Formula> arguments;
  bool has_ten_bits = false;  // a fault: the result is rounded to half precision
};

inline Formula random_formula(std::mt19937& engine, int depth) {
  Formula formula;
  formula.which = engine() % Formula::input_count;
  if (depth == 0) {
    formula.kind = engine() % 8 == 0 ? Formula::constant : Formula::input;
    return formula;
  }
  formula.kind = static_cast<Formula::Kind>(Formula::add + engine() % 8);
  const bool is_long = formula.kind >= Formula::sum;
  std::size_t count = formula.kind == Formula::call ? 1 : 2;
  if (is_long) count = 2 * (2 + engine() % 12);
  for (std::size_t k = 0; k < count; ++k) {
    const int below = is_long ? std::min(depth - 1, static_cast<int>(engine() % 2)) : depth - 1;
    formula.arguments.push_back(random_formula(engine, below));
  }
  return formula;
}

// Makes one mistake at a random place.
inline void mutate(Formula& formula, std::mt19937& engine) {
  if (!formula.arguments.empty() && engine() % 3 != 0) {
    mutate(formula.arguments[engine() % formula.arguments.size()], engine);
  } else if (engine() % 2 == 0) {
    formula.has_ten_bits = true;
  } else if (formula.kind >= Formula::sum) {
    formula.arguments.resize(formula.arguments.size() - 2);
  } else if (formula.arguments.size() == 2) {
    formula.kind = formula.kind == Formula::add ? Formula::subtract : Formula::add;
  } else {
    formula.which = (formula.which + 1) % Formula::input_count;
  }
}

// `fused` adds from the front, with one rounding for each product and its addition.
enum class Order : std::uint8_t { forward, backward, by_halves, fused };

inline float add_by_halves(std::span<const float> terms) {
  if (terms.size() == 1) return terms[0];
  return add_by_halves(terms.first(terms.size() / 2)) +
         add_by_halves(terms.subspan(terms.size() / 2));
}

inline float sum_in(Order order, std::span<const float> terms) {
  if (order == Order::by_halves) return add_by_halves(terms);
  if (order == Order::backward) return std::accumulate(terms.rbegin(), terms.rend(), 0.0F);
  return std::accumulate(terms.begin(), terms.end(), 0.0F);
}

inline float dot_in(Order order, std::span<const float> a, std::span<const float> b) {
  std::vector<float> products;
  float fused = 0;
  for (std::size_t k = 0; k < a.size(); ++k) {
    products.push_back(a[k] * b[k]);
    fused = std::fma(a[k], b[k], fused);
  }
  return order == Order::fused ? fused : sum_in(order, products);
}

using Real = gh::Tracked<float>;

inline Real sum_in(Order /*order*/, std::span<const Real> terms) { return gh::sum(terms); }
inline Real dot_in(Order /*order*/, std::span<const Real> a, std::span<const Real> b) {
  return gh::dot(a, b);
}

template <class Number>
Number call_function(std::size_t which, const Number& x) {
  using std::abs, std::atan, std::cos, std::erf, std::exp, std::log, std::sin, std::sqrt, std::tanh;
  const std::array<Number, Formula::function_count> results{
      exp(-abs(x)), log(abs(x)), sqrt(abs(x)), sin(x), cos(x), tanh(x), erf(x), atan(x)};
  return results.at(which % results.size());
}

template <class Number>
Number evaluate(const Formula& formula, std::span<const float> inputs, Order order);

template <class Number>
Number evaluate_root(const Formula& formula, std::span<const float> inputs, Order order) {
  using std::fmax;
  std::vector<Number> values;
  values.reserve(formula.arguments.size());
  for (const Formula& argument : formula.arguments)
    values.push_back(evaluate<Number>(argument, inputs, order));
  const std::span<const Number> x{values};
  switch (formula.kind) {
    case Formula::input:
      return inputs[formula.which];
    case Formula::constant:
      return static_cast<Number>(0.07 * static_cast<double>(formula.which + 1));
    case Formula::add:
      return x[0] + x[1];
    case Formula::subtract:
      return x[0] - x[1];
    case Formula::multiply:
      return x[0] * x[1];
    case Formula::divide:
      return order == Order::fused ? x[0] * (1 / x[1]) : x[0] / x[1];
    case Formula::maximum:
      return fmax(x[0], x[1]);
    case Formula::call:
      return call_function(formula.which, x[0]);
    case Formula::sum:
      return sum_in(order, x);
    default:
      return dot_in(order, x.first(x.size() / 2), x.last(x.size() / 2));
  }
}

template <class Number>
Number evaluate(const Formula& formula, std::span<const float> inputs, Order order) {
  const auto result = evaluate_root<Number>(formula, inputs, order);
  if constexpr (std::is_same_v<Number, float>) {
    if (formula.has_ten_bits) return gh::Half{result};
  }
  return result;
}

}  // namespace test

// The value and the error bound of a sum or a dot product. docs/tolerances.md derives the bound.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "gpuharness/error_bound.hpp"
#include "gpuharness/sum_terms.hpp"

namespace gh {

// The bound of a sum of which only its size, its terms' magnitude and its depth are known. No
// partial sum exceeds (magnitude + size) / 2, and those of one level of the tree add up to at most
// the magnitude. u is the unit round-off of the additions.
inline ErrorBound sum_bound(double u, double size, double magnitude, double depth) {
  const double first_order = (depth + 1) * u;  // the one more rounds the stated value
  const double growth = first_order < 0.5 ? first_order / (1 - first_order) : 2 * first_order;
  const double partial = magnitude / 2 + size / 2;
  return {growth * magnitude, (growth - first_order) * magnitude,
          u * std::sqrt((depth + 1) * partial) * std::sqrt(magnitude)};
}

template <class T>
ErrorBound sum_bound(double size, double magnitude, double depth) {
  return sum_bound(precision_of<T>().unit_roundoff, size, magnitude, depth);
}

namespace detail {

template <class T>
inline constexpr bool is_16_bit_real = sizeof(T) == 2 && !std::is_integral_v<std::remove_cv_t<T>>;

template <class Working, class Stored>
using Accumulator =
    std::conditional_t<std::is_void_v<Working>,
                       std::conditional_t<(sizeof(Stored) < 4), float, Stored>, Working>;

template <class T, class Working>
inline constexpr bool is_wider =
    precision_of<T>().unit_roundoff > 0 &&
    precision_of<T>().unit_roundoff < precision_of<Working>().unit_roundoff;

template <class Item>
bool has_error([[maybe_unused]] const Item& item) {
  if constexpr (requires { item.bound(); }) {
    return item.bound().worst != 0;
  } else {
    return false;
  }
}

// Whether the terms spread so little around a common value that they all round the same way.
inline bool are_alike(const SumSizes& sum, double u) {
  const auto count = static_cast<double>(sum.count);
  const double mean = sum.total / count;
  return mean > u * sum.partial && sum.spread < u * sum.partial;
}

// Adding a zero is exact. The bound still leaves room for a few roundings inside each term.
// `parts` is 2 for a complex dot product.
inline ErrorBound addition_bound(const SumSizes& sum, const Precision& precision, bool is_dot,
                                 double parts) {
  constexpr std::size_t inside_a_term = 32;
  const double u = precision.unit_roundoff;
  const auto terms = static_cast<double>(std::min(sum.count, sum.nonzero + inside_a_term));
  const double steps =
      sum.depth ? std::min(terms, static_cast<double>(*sum.depth) + (is_dot ? 1 : 0)) : terms;
  const ErrorBound by_depth = sum_bound(u, sum.total, sum.magnitude, parts * steps - 1);

  const double own = (terms + 4) * sum.own_roundoff * sum.magnitude;
  const double besides = 2 * parts * terms * precision.smallest + roundings<double>(1) * sum.total;
  const double worst =
      std::sqrt(parts) * std::min(by_depth.worst, parts * terms * u * sum.magnitude);
  const double additions = std::min(u * std::sqrt(parts * terms) * sum.partial, by_depth.scale);
  const double lost = are_alike(sum, u) ? worst : sum.absorbed;
  return {worst + own + besides, besides + lost, std::hypot(additions, u * sum.norm)};
}

// A tensor core cuts toward zero, which is no random error.
inline ErrorBound with_tensor_steps(ErrorBound bound, const SumSizes& sum, const TensorStep& step) {
  const std::size_t steps =
      std::min((sum.count + step.products - 1) / step.products, sum.depth.value_or(sum.count) + 1);
  const double per_step = static_cast<double>(step.products + 1) * step.term_cut + step.result_cut;
  const double per_lone_term = 2 * step.term_cut + step.result_cut;
  const double cut = std::min(static_cast<double>(steps) * per_step,
                              static_cast<double>(sum.nonzero) * per_lone_term);
  bound.worst = std::max(bound.worst, cut * sum.magnitude);
  bound.bias += cut * sum.partial;
  return bound;
}

// Of rounding the factors from `arrays` of the two arrays on their way into a tensor core. TF32
// may be cut instead, which loses twice as much. The bias is for factors that all err the same way.
inline ErrorBound operand_bound(const SumSizes& sum, Format format, double arrays) {
  const double u = facts_of(format).precision.unit_roundoff;
  const double each = format == Format::tf32 ? 2 * u : u;
  const double together = (arrays + each) * each;
  return {together * sum.magnitude, together * sum.total, std::sqrt(arrays) * u * sum.norm};
}

template <class T>
bool is_whole(T x) {
  if constexpr (is_complex<T>) {
    return is_whole(x.real()) && is_whole(x.imag());
  } else if constexpr (std::is_integral_v<T>) {
    return true;
  } else {
    return std::abs(x) < 0x1p53 && static_cast<T>(static_cast<std::int64_t>(x)) == x;
  }
}

// Whether the format has enough digits for x, and is fine enough.
template <class T>
bool fits(T x, const FormatFacts& format) {
  if constexpr (is_complex<T>) {
    return fits(x.real(), format) && fits(x.imag(), format);
  } else {
    const auto real = static_cast<double>(x);
    const auto lost = static_cast<std::uint64_t>(format.precision.unit_roundoff * 0x1p53) - 1;
    return (std::bit_cast<std::uint64_t>(real) & lost) == 0 &&
           (std::abs(real) >= format.smallest_normal() ||
            is_whole(real / format.precision.smallest));
  }
}

template <class Holds>
bool holds_for_all(std::size_t count, const Holds& holds) {
  for (std::size_t k = 0; k < count; ++k) {
    if (!holds(k)) return false;
  }
  return true;
}

template <class Array>
bool are_whole(std::size_t count, const Array& array) {
  return holds_for_all(count, [&](std::size_t k) { return is_whole(value_of(array(k))); });
}

template <class Array>
bool fit(std::size_t count, const Array& array, const FormatFacts& format) {
  return holds_for_all(count, [&](std::size_t k) {
    return !has_error(array(k)) && fits(value_of(array(k)), format);
  });
}

// Of the factors in `array` that are subnormal in the format. The smallest are lost whole.
template <class Array, class Other>
ErrorBound operand_underflow(std::size_t count, const Array& array, const Other& other,
                             const FormatFacts& format) {
  const double step = format.precision.smallest;
  const double smallest_normal = format.smallest_normal();
  ErrorBound bound;
  for (std::size_t k = 0; k < count; ++k) {
    const double size = std::abs(std::complex<double>(value_of(array(k))));
    if (size >= smallest_normal) continue;
    const double error = std::min(size, step) * std::abs(std::complex<double>(value_of(other(k))));
    bound = bound + ErrorBound{error, size < step ? error : 0, error * error};
  }
  return {bound.worst, bound.bias, std::sqrt(bound.scale)};
}

// Nothing if both arrays hold numbers of the format already.
template <class Terms>
ErrorBound rounding_of_operands(const Terms& terms, const SumSizes& sum, Format format) {
  const FormatFacts& facts = facts_of(format);
  const bool may_underflow = facts.smallest_normal() > 0x1p-126;
  ErrorBound underflow;
  double arrays = 0;
  const auto add = [&](const auto& array, const auto& other) {
    if (fit(terms.count, array, facts)) return;
    ++arrays;
    if (may_underflow) underflow = underflow + operand_underflow(terms.count, array, other, facts);
  };
  add(terms.first, terms.second);
  add(terms.second, terms.first);
  return arrays == 0 ? underflow : operand_bound(sum, format, arrays) + underflow;
}

// The sum, and the error of making it in Working, or in a narrower accumulator that is declared.
template <class Working, class Value, class Terms>
std::pair<Value, ErrorBound> add_up(const Terms& terms, const Arithmetic& declared,
                                    bool are_items_exact) {
  constexpr double working_roundoff = precision_of<Working>().unit_roundoff;
  using Real = std::conditional_t<(working_roundoff > 0x1p-40), double, long double>;
  using Number = std::conditional_t<is_complex<Value>, std::complex<Real>, Real>;
  const Precision& accumulator = facts_of(declared.accumulator).precision;
  const Precision precision{std::max(working_roundoff, accumulator.unit_roundoff),
                            std::max(underflow_error<Working>(declared), accumulator.smallest)};
  const auto [total, sum] = survey<Number>(terms, precision.unit_roundoff);

  // Sums of whole numbers below 1/u are exact. A complex product may add its operands' parts.
  const TensorStep step = Terms::is_dot ? facts_of(declared.tensor_cores).step : TensorStep{};
  const double coarsest = std::max(precision.unit_roundoff, step.term_cut);
  bool is_exact = are_items_exact && !terms.is_scaled &&
                  sum.magnitude * coarsest <= (is_complex<Value> ? 0.25 : 1) &&
                  are_whole(terms.count, terms.first);
  ErrorBound of_operands;
  if constexpr (Terms::is_dot) {
    if (step.products > 0) of_operands = rounding_of_operands(terms, sum, declared.tensor_cores);
    is_exact = is_exact && of_operands.worst == 0 && are_whole(terms.count, terms.second);
  }
  if (is_exact || (are_items_exact && sum.magnitude == 0))
    return {static_cast<Value>(total), ErrorBound{}};

  const double parts = Terms::is_dot && is_complex<Value> ? 2 : 1;
  ErrorBound bound = addition_bound(sum, precision, Terms::is_dot, parts);
  if (!are_items_exact) bound.bias += bias_of_repeats<Number>(terms, sum, precision.unit_roundoff);
  if constexpr (!is_complex<Value>)
    bound.bias += bias_of_squares(terms, sum, precision.unit_roundoff);
  // Equal terms have the same rounding error. If E terms equal the one before them, each value
  // occurs about 1 + E times, and the variance grows by that factor. A plain sum of inputs is
  // exempt: they are multiples of a power of two, so as many round up as round down.
  if (Terms::is_dot || !are_items_exact)
    bound.scale *= std::sqrt(1 + static_cast<double>(sum.equal_neighbours));
  if (step.products > 0) bound = with_tensor_steps(bound, sum, step) + of_operands;
  return {static_cast<Value>(total), bound};
}

}  // namespace detail
}  // namespace gh

// The value and the error bound of a sum or a dot product. docs/tolerances.md derives the bound.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "gpuharness/error_bound.hpp"

namespace gh {

struct SumOptions {
  std::size_t stride = 1;  // between the items of the last array
  // The most additions that a term passes through. By default any order of addition passes.
  std::optional<std::size_t> depth = std::nullopt;
};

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

// Of an element, or of a gh::Tracked.
template <class Item>
auto value_of(const Item& item) {
  if constexpr (requires { item.bound(); }) {
    return item.value();
  } else {
    return widened(item);
  }
}

template <class Item>
bool has_error([[maybe_unused]] const Item& item) {
  if constexpr (requires { item.bound(); }) {
    return item.bound().worst != 0;
  } else {
    return false;
  }
}

// Term k is first(k), or first(k) * second(k).
template <class First, class Second = std::nullptr_t>
struct Terms {
  static constexpr bool is_dot = !std::is_null_pointer_v<Second>;

  std::size_t count;
  std::optional<std::size_t> depth;
  First first;
  Second second;
  bool is_scaled = false;  // on the way, as a running mean is. Then no step is exact
};

template <class Items>
struct Strided {
  const Items& items;
  std::size_t stride;

  decltype(auto) operator()(std::size_t k) const { return items[k * stride]; }
};

template <class Items>
Terms<Strided<Items>> terms_of(const Items& items, const SumOptions& options) {
  if (options.stride == 0) throw std::logic_error{"a sum needs a stride above zero"};
  const std::size_t count = (std::size(items) + options.stride - 1) / options.stride;
  return {count, options.depth, {items, options.stride}, nullptr};
}

template <class A, class B>
Terms<Strided<A>, Strided<B>> terms_of(const A& a, const B& b, const SumOptions& options) {
  const std::size_t count = std::size(a);
  if (count > 0 && (count - 1) * options.stride >= std::size(b))
    throw std::logic_error{"the second array of a dot product is too short for the first"};
  return {count, options.depth, {a, 1}, {b, options.stride}};
}

// What the bound needs to know of the terms.
struct SumSizes {
  std::size_t count = 0;
  std::size_t nonzero = 0;
  std::optional<std::size_t> depth;
  double total = 0;      // |S|
  double magnitude = 0;  // A
  double norm = 0;       // Q
  double spread = 0;     // their standard deviation
  double partial = 0;    // M, in an order of addition that does not depend on the values
  double absorbed = 0;   // the terms below an ulp of M, which may be lost whole
  double own_roundoff = 0;
};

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

template <class Number, class Terms>
Number term_at(const Terms& terms, std::size_t k) {
  if constexpr (Terms::is_dot) {
    return Number(value_of(terms.first(k))) * Number(value_of(terms.second(k)));
  } else {
    return Number(value_of(terms.first(k)));
  }
}

// Terms that differ by less than an ulp of the partial sum are all rounded the same way. The
// harness finds such patterns in the inputs, but a formula can make them too, as exp does out of
// zeros.
template <class Number, class Terms>
double bias_of_repeats(const Terms& terms, const SumSizes& sum, double u) {
  const double ulp = 2 * u * sum.partial;
  double repeats = 0;
  Number previous = 0;
  for (std::size_t k = 0; k < terms.count; ++k) {
    const auto next = term_at<Number>(terms, k);
    if (std::abs(next - std::exchange(previous, next)) < ulp && std::abs(next) > ulp) ++repeats;
  }
  return repeats * u * sum.partial;
}

// Number is at least 11 bits wider than the arithmetic that it judges.
template <class Number, class Terms>
std::pair<Number, SumSizes> survey(const Terms& terms, double u) {
  using Real = decltype(std::abs(Number{}));
  const auto term = [&](std::size_t k) { return term_at<Number>(terms, k); };
  Number total = 0;
  Real magnitude = 0;
  Real squares = 0;
  Real largest_prefix = 0;
  for (std::size_t k = 0; k < terms.count; ++k) {
    const Number next = term(k);
    const Real size = std::abs(next);
    total += next;
    magnitude += size;
    squares += size * size;
    largest_prefix = std::max(std::abs(total), largest_prefix);
  }
  const Real norm = std::sqrt(squares);
  const Real partial = std::min((magnitude + std::abs(total)) / 2, largest_prefix + 2 * norm);

  const auto count = static_cast<Real>(terms.count);
  const Real variance = (squares - std::norm(total) / count) / count;

  const Real limit = 2 * u * partial;
  Real absorbed = 0;
  std::size_t zeros = 0;
  for (std::size_t k = 0; k < terms.count; ++k) {
    const Real size = std::abs(term(k));
    if (size > limit) continue;
    absorbed += size;
    zeros += size == 0 ? 1 : 0;
  }
  const SumSizes sizes{terms.count,
                       terms.count - (terms.is_scaled ? 0 : zeros),
                       terms.depth,
                       static_cast<double>(std::abs(total)),
                       static_cast<double>(magnitude),
                       static_cast<double>(norm),
                       static_cast<double>(std::sqrt(std::max<Real>(variance, 0))),
                       static_cast<double>(partial),
                       static_cast<double>(absorbed),
                       static_cast<double>(std::numeric_limits<Real>::epsilon())};
  return {total, sizes};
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
  if (step.products > 0) bound = with_tensor_steps(bound, sum, step) + of_operands;
  return {static_cast<Value>(total), bound};
}

}  // namespace detail
}  // namespace gh

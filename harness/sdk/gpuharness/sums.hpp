// The value and the error bound of a sum or a dot product. docs/tolerances.md derives the bound.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "gpuharness/error_bound.hpp"

namespace gh {

struct SumOptions {
  std::size_t stride = 1;  // between the items of the last array
  // The most additions that a term passes through. By default any order of addition passes.
  std::optional<std::size_t> depth = std::nullopt;
};

// The bound of a sum of which only its size, its terms' magnitude and its depth are known. No
// partial sum exceeds (magnitude + size) / 2, and those of one level of the tree add up to at most
// the magnitude.
template <class T>
ErrorBound sum_bound(double size, double magnitude, double depth) {
  constexpr double u = precision_of<T>().unit_roundoff;
  const double first_order = (depth + 1) * u;  // the one more rounds the stated value
  const double growth = first_order < 0.5 ? roundings<T>(depth + 1) : 2 * first_order;
  const double partial = magnitude / 2 + size / 2;
  return {growth * magnitude, (growth - first_order) * magnitude,
          u * std::sqrt((depth + 1) * partial) * std::sqrt(magnitude)};
}

namespace detail {

template <class T>
inline constexpr bool is_16_bit_real = sizeof(T) == 2 && !std::is_integral_v<std::remove_cv_t<T>>;

template <class Working, class Stored>
using Accumulator =
    std::conditional_t<std::is_void_v<Working>,
                       std::conditional_t<is_16_bit_real<Stored>, float, Stored>, Working>;

template <class Value>
struct StatedSum {
  Value value;
  ErrorBound bound;
  bool has_computed_terms;  // they are wider than the arithmetic, so they are not its inputs
};

// A sum that is made in Working, and then stored as a Stored.
template <class Working, class Stored>
class Sum {
  static constexpr double u = precision_of<Working>().unit_roundoff;
  // At least 11 bits wider than the arithmetic that it judges.
  using Real = std::conditional_t<(u > 0x1p-40), double, long double>;
  using Number = std::conditional_t<is_complex<Stored>, std::complex<Real>, Real>;

 public:
  struct Term {
    Number value;
    bool is_whole;  // its operands are whole numbers
  };

  template <class A>
  static Term term(A a) {
    return {Number(widened(a)), is_whole(widened(a))};
  }

  template <class A, class B>
  static Term term(A a, B b) {
    const Term first = term(a);
    const Term second = term(b);
    return {first.value * second.value, first.is_whole && second.is_whole};
  }

  // The sum of term_at(k) for k below `count`. Each is an operand, or the product of two.
  template <class... Operands, class TermAt>
  static StatedSum<Wide<Stored>> of(std::size_t count, std::optional<std::size_t> depth,
                                    const TermAt& term_at) {
    constexpr bool is_computed = (is_wider_than_working<std::remove_cv_t<Operands>> || ...);
    constexpr bool is_dot = sizeof...(Operands) == 2;
    const Sum sum{count, term_at};
    ErrorBound bound;
    // Sums of whole numbers below 1/u are exact. A complex product may add its operands' parts.
    if (is_computed || !sum.are_whole_ || sum.magnitude_ * u > (is_complex<Stored> ? 0.25 : 1)) {
      bound = sum.rounding_bound(depth, is_dot);
      bound.bias += sum.absorbed(term_at);
      if (is_dot && u == 0x1p-24 && (is_16_bit_real<Operands> && ...))
        sum.add_tensor_cores(depth, bound);
    }
    const auto value = static_cast<Wide<Stored>>(sum.sum_);
    bound.bias += storing_error<Working, Stored>(std::abs(value) + bound.statistical());
    bound.worst += storing_error<Working, Stored>(std::abs(value) + bound.worst);
    return {value, bound, is_computed};
  }

 private:
  template <class T>
  static constexpr bool is_wider_than_working = precision_of<T>().unit_roundoff > 0 &&
                                                precision_of<T>().unit_roundoff < u;

  template <class T>
  static bool is_whole(T x) {
    if constexpr (is_complex<T>) {
      return is_whole(x.real()) && is_whole(x.imag());
    } else if constexpr (std::is_integral_v<T>) {
      return true;
    } else {
      return std::abs(x) < 0x1p53 && static_cast<T>(static_cast<std::int64_t>(x)) == x;
    }
  }

  template <class TermAt>
  Sum(std::size_t count, const TermAt& term_at) : count_{count} {
    Real largest_prefix = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const Term next = term_at(k);
      const Real size = std::abs(next.value);
      sum_ += next.value;
      magnitude_ += size;
      squares_ += size * size;
      largest_prefix = std::max(largest_prefix, std::abs(sum_));
      nonzero_ += size > 0 ? 1 : 0;
      are_whole_ = are_whole_ && next.is_whole;
    }
    partial_ = static_cast<double>(
        std::min((magnitude_ + std::abs(sum_)) / 2, largest_prefix + 2 * std::sqrt(squares_)));
  }

  // Adding a zero is exact. The bound still leaves room for a few roundings inside each term.
  [[nodiscard]] ErrorBound rounding_bound(std::optional<std::size_t> depth, bool is_dot) const {
    constexpr std::size_t inside_a_term = 32;
    const double parts = is_dot && is_complex<Stored> ? 2 : 1;
    const auto terms = static_cast<double>(std::min(count_, nonzero_ + inside_a_term));
    const double steps =
        depth ? std::min(terms, static_cast<double>(*depth) + (is_dot ? 1 : 0)) : terms;
    const auto magnitude = static_cast<double>(magnitude_);
    const ErrorBound by_depth =
        sum_bound<Working>(static_cast<double>(std::abs(sum_)), magnitude, parts * steps - 1);

    const double own = (terms + 4) * static_cast<double>(std::numeric_limits<Real>::epsilon());
    const double besides = 2 * parts * terms * precision_of<Working>().smallest +
                           roundings<double>(1) * static_cast<double>(std::abs(sum_));
    const double worst = std::sqrt(parts) * std::min(by_depth.worst, parts * terms * u * magnitude);
    const double additions = std::min(u * std::sqrt(parts * terms) * partial_, by_depth.scale);
    return {worst + own * magnitude + besides, besides,
            std::hypot(additions, u * static_cast<double>(std::sqrt(squares_)))};
  }

  // A term below an ulp of the partial sum may be lost whole, which is no random error.
  template <class TermAt>
  [[nodiscard]] double absorbed(const TermAt& term_at) const {
    const Real limit = 2 * u * partial_;
    Real lost = 0;
    for (std::size_t k = 0; k < count_; ++k) {
      const Real size = std::abs(term_at(k).value);
      lost += size < limit ? size : 0;
    }
    return static_cast<double>(lost);
  }

  // One step of an A100's tensor core adds 8 products to the accumulator. It cuts each of the nine
  // toward zero by up to u, and the result by up to 2u. Later GPUs lose less.
  void add_tensor_cores(std::optional<std::size_t> depth, ErrorBound& bound) const {
    const std::size_t steps = std::min((count_ + 7) / 8, depth.value_or(count_) + 1);
    const double cut = static_cast<double>(std::min(11 * steps, 4 * nonzero_)) * 0x1p-24;
    bound.worst = std::max(bound.worst, cut * static_cast<double>(magnitude_));
    bound.bias += cut * partial_;
  }

  std::size_t count_;
  std::size_t nonzero_ = 0;
  Number sum_ = 0;
  Real magnitude_ = 0;
  Real squares_ = 0;
  double partial_ = 0;  // the size of a partial sum, in an order that does not depend on the values
  bool are_whole_ = true;
};

}  // namespace detail
}  // namespace gh

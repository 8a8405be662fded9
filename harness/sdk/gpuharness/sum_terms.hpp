// Measures the terms of a sum or a dot product. sums.hpp turns the measures into an error bound.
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

#include "gpuharness/elements.hpp"

namespace gh {

struct SumOptions {
  std::size_t stride = 1;  // between the items of the last array
  // The most additions that a term passes through. By default any order of addition passes.
  std::optional<std::size_t> depth = std::nullopt;
};

namespace detail {

// Of an element, or of a gh::Tracked.
template <class Item>
auto value_of(const Item& item) {
  if constexpr (requires { item.bound(); }) {
    return item.value();
  } else {
    return widened(item);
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
  std::size_t equal_neighbours = 0;  // how many terms above that ulp equal the one before
};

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

// The value of the last bit that is set in x, which is not negative.
inline double lowest_set_bit(double x) {
  const auto bits = std::bit_cast<std::uint64_t>(x);
  const bool is_power_of_two = (bits << 12) == 0;  // no bit of the fraction is set
  return is_power_of_two ? x : x - std::bit_cast<double>(bits & (bits - 1));
}

// The last bits of a square are not random, because an odd square is 1 modulo 8. So the rounding
// errors of squares do not cancel, and the bias gains the lowest set bit of each rounded square.
// That matters only for short terms, which are those that the arithmetic holds exactly, such as the
// squares of 16-bit numbers. Returns 0 unless every term is a square and one of the first 32 is
// short.
template <class Terms>
double bias_of_squares(const Terms& terms, const SumSizes& sum, double u) {
  bool has_short_term = false;
  for (std::size_t k = 0; k < std::min<std::size_t>(terms.count, 32) && !has_short_term; ++k) {
    const double size = std::abs(term_at<double>(terms, k));
    has_short_term = lowest_set_bit(size) >= u * size;
  }
  if (!has_short_term) return 0;

  double bias = 0;
  for (std::size_t k = 0; k < terms.count; ++k) {
    const auto term = term_at<double>(terms, k);
    const double root = std::sqrt(std::abs(term));
    if (root * root != term) return 0;
    const double bit_of_root = lowest_set_bit(root);
    const double bit = bit_of_root * bit_of_root;
    if (bit < u * sum.partial) bias += bit;
  }
  return bias;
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
  std::size_t equal_neighbours = 0;
  Number previous = 0;
  for (std::size_t k = 0; k < terms.count; ++k) {
    const Number next = term(k);
    const Real size = std::abs(next);
    total += next;
    magnitude += size;
    squares += size * size;
    largest_prefix = std::max(std::abs(total), largest_prefix);
    equal_neighbours += next == std::exchange(previous, next) ? 1 : 0;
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
    // The first loop counted the small terms too, because it did not know the limit yet.
    equal_neighbours -= term(k) == (k == 0 ? Number{} : term(k - 1)) ? 1 : 0;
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
                       static_cast<double>(std::numeric_limits<Real>::epsilon()),
                       equal_neighbours};
  return {total, sizes};
}

}  // namespace detail
}  // namespace gh

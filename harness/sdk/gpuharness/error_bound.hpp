// What all error bounds are made of. docs/tolerances.md has the mathematics.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <complex>
#include <initializer_list>
#include <stdexcept>
#include <utility>

#include "gpuharness/arithmetic.hpp"
#include "gpuharness/elements.hpp"

namespace gh {

// The relative error that `count` roundings in T can build up: ku / (1 - ku).
template <class T>
constexpr double roundings(double count) {
  const double first_order = count * precision_of<T>().unit_roundoff;
  return first_order / (1 - first_order);
}

// The error of one element. On random inputs its tolerance is min(worst, bias + 8 scale). On
// patterned inputs roundings are not independent, and the tolerance is `worst`.
struct ErrorBound {
  static constexpr double deviations = 8;

  double worst = 0;  // no right result errs by more
  double bias = 0;   // a bound on the systematic part
  double scale = 0;  // a bound on the standard deviation of the rest

  [[nodiscard]] double statistical() const { return std::min(worst, bias + deviations * scale); }

  // The scales add up too, which holds also where the two errors have a common cause.
  friend ErrorBound operator+(const ErrorBound& a, const ErrorBound& b) {
    return {a.worst + b.worst, a.bias + b.bias, a.scale + b.scale};
  }

  friend ErrorBound operator*(double factor, const ErrorBound& a) {
    return {factor * a.worst, factor * a.bias, factor * a.scale};
  }
};

namespace detail {

// The error of storing a result of at most this size as a Stored: half an ulp, if that type is
// narrower than the arithmetic.
template <class Working, class Stored>
double storing_error(double size) {
  constexpr Precision stored = precision_of<Stored>();
  if (stored.unit_roundoff <= precision_of<Working>().unit_roundoff) return 0;
  const double binade = is_complex<Stored> || size == 0 ? size : std::exp2(std::logb(size));
  return stored.unit_roundoff * binade + stored.smallest;
}

template <class Working, class Stored>
ErrorBound after_storing(double size, ErrorBound bound) {
  bound.bias += storing_error<Working, Stored>(size + bound.statistical());
  bound.worst += storing_error<Working, Stored>(size + bound.worst);
  return bound;
}

// The sum of a few terms that each pass through `count` roundings, and its tolerance. It is added
// in long double, so that it can judge a result made in double. A rounding that underflows may
// lose more besides.
template <class Working, class Stored>
std::pair<Wide<Stored>, double> elementwise(std::initializer_list<Wide<Stored>> terms,
                                            double count) {
  constexpr Precision working = precision_of<Working>();
  if (count * working.unit_roundoff >= 1) {
    throw std::logic_error{
        "expect_elementwise is for a few roundings. State a long sum with expect_total or "
        "expect_dot"};
  }
  std::conditional_t<is_complex<Stored>, std::complex<long double>, long double> sum = 0;
  double magnitude = 0;
  for (const auto term : terms) {
    sum += term;
    magnitude += std::abs(term);
  }
  const auto value = static_cast<Wide<Stored>>(sum);
  const auto added = static_cast<double>(terms.size());
  const double own = (added + 4) * static_cast<double>(LDBL_EPSILON);
  const double error = (roundings<Working>(count) + own) * magnitude +
                       (count + added) * underflow_error<Working>(declared_arithmetic()) +
                       roundings<double>(1) * std::abs(value);
  return {value, error + storing_error<Working, Stored>(std::abs(value) + error)};
}

}  // namespace detail
}  // namespace gh

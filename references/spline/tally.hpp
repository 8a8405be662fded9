// A sum, with what is needed to bound its error in float32.
#pragma once

#include <cmath>

namespace references::spline {

inline constexpr double unit_round_off = 0x1p-24;

struct Bounded {
  double value = 0;
  double allowed = 0;
};

struct Tally {
  double value = 0;
  double magnitude = 0;    // the sum of the terms' sizes
  double term_errors = 0;  // the sum of their first-order error bounds
  double terms = 0;

  void add(double term, double size, double error) { *this += {term, size, error, 1}; }

  Tally& operator+=(const Tally& other) {
    value += other.value;
    magnitude += other.magnitude;
    term_errors += other.term_errors;
    terms += other.terms;
    return *this;
  }

  [[nodiscard]] Tally times(double factor) const {
    return {factor * value, std::abs(factor) * magnitude, std::abs(factor) * term_errors, terms};
  }

  // A term passes through at most `chain` additions that round, and never more than there are
  // terms. The factor 2 covers what a first-order bound leaves out.
  [[nodiscard]] Bounded bounded(double chain = INFINITY) const {
    return {value, 2 * (term_errors + unit_round_off * std::fmin(chain, terms) * magnitude)};
  }
};

}  // namespace references::spline

// How one operation passes on the errors of its arguments, and what it adds of its own.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "gpuharness/error_bound.hpp"
#include "gpuharness/function_rules.hpp"

namespace gh::detail {

// The bound of a number whose error the model cannot bound. Whatever uses it inherits that.
inline constexpr ErrorBound unbounded{std::numeric_limits<double>::quiet_NaN(), 0, 0};

inline bool is_bounded(const ErrorBound& error) { return !std::isnan(error.worst); }

template <class T>
inline constexpr bool is_double = precision_of<T>().unit_roundoff < 0x1p-40;

// The relative error of one rounding. The reference rounds as much as a kernel in double does.
template <class T>
inline constexpr double roundoff = precision_of<T>().unit_roundoff * (is_double<T> ? 2 : 1);

// As a number of roundings. The correctly rounded result is itself one rounding off, and the host's
// functions in double get one more ulp.
template <class T>
constexpr double library_roundings(rules::Ulps ulps) {
  return 2 * (is_double<T> ? ulps.of_double + 1 : ulps.of_float) + 1;
}

// Adds an independent error of at most `own`. The squares of a double's errors may leave its range.
template <class T>
inline ErrorBound plus_independent(const ErrorBound& error, double own) {
  const double squares = error.scale * error.scale + own * own;
  const bool is_in_range = !is_double<T> || (squares > 1e-290 && squares < 1e290);
  return {error.worst + own, error.bias, is_in_range ? std::sqrt(squares) : error.scale + own};
}

inline ErrorBound systematic(double error) { return {error, error, 0}; }

// Adds `count` roundings of a result of this size, and their underflow. An exact zero stays exact.
template <class T>
inline ErrorBound plus_roundings(const ErrorBound& error, double size, double count) {
  const double reach = size + error.worst;
  const double underflow = count * std::min(reach, underflow_error<T>(reference_run.arithmetic));
  const ErrorBound rounded = plus_independent<T>(error, count * roundoff<T> * size);
  return {rounded.worst + count * roundoff<T> * error.worst + underflow, rounded.bias + underflow,
          rounded.scale};
}

// The terms of a sum that is written with + and -. A kernel may add a few of them in any order. A
// longer chain is a loop, whose bound would then be too wide to be of use.
struct Addends {
  static constexpr unsigned most = 8;

  unsigned count = 1;
  double magnitude = 0;  // the sum of their sizes

  // A bound on the total size of the partial sums in any order, given the size of the whole sum.
  [[nodiscard]] double partial_sums(double size) const {
    return count > 2 && count <= most ? (count - 2) * (magnitude + size) / 2 : 0;
  }
};

// The product of two errors, which is of second order.
inline ErrorBound cross_term(const ErrorBound& a, const ErrorBound& b) {
  return {a.worst * b.worst, a.statistical() * b.statistical(), 0};
}

// Of a product whose factors have these sizes and errors.
inline ErrorBound of_product(double a, const ErrorBound& of_a, double b, const ErrorBound& of_b) {
  return b * of_a + a * of_b + cross_term(of_a, of_b);
}

inline bool is_within_first_order(const ErrorBound& error, double radius) {
  return error.worst == 0 || error.statistical() <= radius / 4;
}

inline ErrorBound of_function(const rules::Shape& shape, const ErrorBound& error) {
  if (error.worst == 0) return {};
  return shape.slope * error + cross_term(shape.curvature * error, error);
}

// Notes the comparisons of one thread that rounding could turn either way. The elements that the
// thread states after such a close call are undecided, until it starts on other comparisons.
class CloseCalls {
 public:
  void note_comparison(bool is_close) {
    if (has_stated_ || run_ != reference_run.number) *this = {};
    run_ = reference_run.number;
    was_close_ = was_close_ || is_close;
  }

  bool is_next_element_decided() {
    has_stated_ = true;
    return !was_close_ || run_ != reference_run.number;
  }

 private:
  std::uint64_t run_ = 0;
  bool was_close_ = false;
  bool has_stated_ = false;
};

inline thread_local constinit CloseCalls close_calls;

}  // namespace gh::detail

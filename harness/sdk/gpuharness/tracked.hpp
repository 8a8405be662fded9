// A number for references: it holds the exact value in double, and the error that a kernel may have
// made by computing the same formula in T. docs/tolerances.md has the rules and their limits.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <type_traits>

#include "gpuharness/propagation.hpp"

namespace gh {

template <class T>
class Tracked;

namespace detail {

template <class T>
inline constexpr bool is_tracked = false;
template <class T>
inline constexpr bool is_tracked<Tracked<T>> = true;

template <class T>
struct PartOf {
  using Type = T;
};
template <class T>
struct PartOf<std::complex<T>> {
  using Type = T;
};

template <class U, class T>
concept PlainNumberFor =
    !is_tracked<U> && (is_complex<U> ? is_complex<T> : std::is_constructible_v<float, U>);

// Whether converting a U to a T may round it.
template <class U, class T>
inline constexpr bool may_round =
    std::is_integral_v<U> || precision_of<U>().unit_roundoff < precision_of<T>().unit_roundoff;

}  // namespace detail

// T is float, double, a 16-bit real or a std::complex. The error of a complex number is a modulus.
template <class T>
class Tracked {
  using Part = typename detail::PartOf<T>::Type;
  using Real = Tracked<Part>;

 public:
  using Value = Wide<T>;

  Tracked() = default;

  // An input is exact. A constant that T cannot hold, such as 0.1, has the error of its rounding.
  template <detail::PlainNumberFor<T> U>
  Tracked(U number) : value_{wide(number)} {
    if constexpr (detail::may_round<U, T>) {
      if (Value{widened(static_cast<T>(value_))} != value_ && std::isfinite(size()))
        error_ = detail::systematic(detail::plus_roundings<T>({}, size(), 1).worst);
    }
    if (detail::reference_run.arithmetic.flushes() &&
        size() < detail::underflow_error<T>(detail::reference_run.arithmetic)) [[unlikely]] {
      error_ = detail::systematic(2 * size());
    }
  }

  // For the result of an error model of your own.
  Tracked(Value value, const ErrorBound& error) : value_{value}, error_{error} {}

  Tracked(const Real& real, const Real& imag)
    requires is_complex<T>
      : value_{real.value_, imag.value_}, error_{real.error_ + imag.error_} {}

  // A cast. Only that from a real to a complex number of the same precision is implicit.
  template <class U>
  explicit(!std::is_same_v<U, Part>) Tracked(const Tracked<U>& other)
      : value_{other.value_}, error_{other.error_} {
    if constexpr (detail::may_round<U, T>) *this = rounded(value_, error_, 1, *this);
  }

  [[nodiscard]] Value value() const { return value_; }
  // False where the error was not small beside a divisor or a function's argument.
  [[nodiscard]] bool is_bounded() const { return detail::is_bounded(error_); }
  [[nodiscard]] const ErrorBound& bound() const {
    detail::note_use_of_arithmetic();
    return error_;
  }

  friend Tracked operator+(const Tracked& a) { return a; }
  friend Tracked operator-(const Tracked& a, const Tracked& b) { return a + -b; }
  friend Tracked operator+(const Tracked& a, const Tracked& b) { return a.plus(b); }

  friend Tracked operator-(Tracked a) {
    a.value_ = -a.value_;
    return a;
  }

  friend Tracked operator*(const Tracked& a, const Tracked& b) {
    const ErrorBound inherited = detail::of_product(a.size(), a.error_, b.size(), b.error_);
    return rounded(a.value_ * b.value_, inherited, is_complex<T> ? 3 : 1, a, b);
  }

  friend Tracked operator/(const Tracked& a, const Tracked& b) { return a.divided_by(b); }

  Tracked& operator+=(const Tracked& other) { return *this = *this + other; }
  Tracked& operator-=(const Tracked& other) { return *this = *this - other; }
  Tracked& operator*=(const Tracked& other) { return *this = *this * other; }
  Tracked& operator/=(const Tracked& other) { return *this = *this / other; }

  // These compare the exact values. See detail::CloseCalls for one that is too close to call.
  friend bool operator==(const Tracked& a, const Tracked& b) { return a.against(b) == b.value_; }
  friend bool operator<(const Tracked& a, const Tracked& b) { return a.against(b) < b.value_; }
  friend bool operator<=(const Tracked& a, const Tracked& b) { return a.against(b) <= b.value_; }
  friend bool operator>(const Tracked& a, const Tracked& b) { return b < a; }
  friend bool operator>=(const Tracked& a, const Tracked& b) { return b <= a; }

  // Unlike a comparison, these have no close calls: either choice is within the bound.
  friend Tracked fmax(const Tracked& a, const Tracked& b) { return a.larger(b); }
  friend Tracked fmin(const Tracked& a, const Tracked& b) { return -fmax(-a, -b); }
  friend Tracked max(const Tracked& a, const Tracked& b) { return fmax(a, b); }
  friend Tracked min(const Tracked& a, const Tracked& b) { return fmin(a, b); }
  friend Tracked fma(const Tracked& a, const Tracked& b, const Tracked& c) { return a * b + c; }
  friend Tracked fabs(const Tracked& x) { return {std::abs(x.value_), x.error_}; }

  friend Real abs(const Tracked& x) {
    const Real size{x.size(), x.error_};
    if constexpr (is_complex<T>) {
      return hypot(size, 0);
    } else {
      return size;
    }
  }

  friend Real real(const Tracked& x) { return {std::real(x.value_), x.error_}; }
  friend Real imag(const Tracked& x) { return {std::imag(x.value_), x.error_}; }
  friend Tracked conj(const Tracked& x) { return {std::conj(x.value_), x.error_}; }
  friend Real norm(const Tracked& x) { return real(x * conj(x)); }

  friend Tracked exp(const Tracked& x) {
    if constexpr (is_complex<T>) {
      return exp(real(x)) * Tracked{cos(imag(x)), sin(imag(x))};
    } else {
      return x.through(rules::exp);
    }
  }

  friend Tracked exp2(const Tracked& x) { return x.through(rules::exp2); }
  friend Tracked exp10(const Tracked& x) { return x.through(rules::exp10); }
  friend Tracked expm1(const Tracked& x) { return x.through(rules::expm1); }
  friend Tracked log(const Tracked& x) { return x.through(rules::log); }
  friend Tracked log2(const Tracked& x) { return x.through(rules::log2); }
  friend Tracked log10(const Tracked& x) { return x.through(rules::log10); }
  friend Tracked log1p(const Tracked& x) { return x.through(rules::log1p); }
  friend Tracked sqrt(const Tracked& x) { return x.through(rules::sqrt); }
  friend Tracked rsqrt(const Tracked& x) { return x.through(rules::rsqrt); }
  friend Tracked cbrt(const Tracked& x) { return x.through(rules::cbrt); }
  friend Tracked sin(const Tracked& x) { return x.through(rules::sin); }
  friend Tracked cos(const Tracked& x) { return x.through(rules::cos); }
  friend Tracked tan(const Tracked& x) { return x.through(rules::tan); }
  friend Tracked asin(const Tracked& x) { return x.through(rules::asin); }
  friend Tracked acos(const Tracked& x) { return x.through(rules::acos); }
  friend Tracked atan(const Tracked& x) { return x.through(rules::atan); }
  friend Tracked sinh(const Tracked& x) { return x.through(rules::sinh); }
  friend Tracked cosh(const Tracked& x) { return x.through(rules::cosh); }
  friend Tracked tanh(const Tracked& x) { return x.through(rules::tanh); }
  friend Tracked asinh(const Tracked& x) { return x.through(rules::asinh); }
  friend Tracked acosh(const Tracked& x) { return x.through(rules::acosh); }
  friend Tracked atanh(const Tracked& x) { return x.through(rules::atanh); }
  friend Tracked erf(const Tracked& x) { return x.through(rules::erf); }
  friend Tracked erfc(const Tracked& x) { return x.through(rules::erfc); }

  friend Tracked pow(const Tracked& x, const Tracked& y) { return x.to_the_power(y); }
  friend Tracked atan2(const Tracked& y, const Tracked& x) { return x.angle_with(y); }
  friend Tracked hypot(const Tracked& x, const Tracked& y) { return x.distance_with(y); }

  // These are exact, and unbounded where the error reaches across a step.
  friend Tracked floor(const Tracked& x) {
    return x.step([](double v) { return std::floor(v); });
  }
  friend Tracked ceil(const Tracked& x) {
    return x.step([](double v) { return std::ceil(v); });
  }
  friend Tracked trunc(const Tracked& x) {
    return x.step([](double v) { return std::trunc(v); });
  }
  friend Tracked round(const Tracked& x) {
    return x.step([](double v) { return std::round(v); });
  }
  friend Tracked rint(const Tracked& x) {
    return x.step([](double v) { return std::rint(v); });
  }

 private:
  template <class U>
  friend class Tracked;

  template <class U>
  static Value wide(U number) {
    if constexpr (is_complex<U>) {
      return widened(number);
    } else {
      return static_cast<double>(widened(number));
    }
  }

  [[nodiscard]] double size() const { return std::abs(value_); }

  // The result of an operation that rounds `count` times.
  template <class... Arguments>
  static Tracked rounded(Value value, const ErrorBound& inherited, double count,
                         const Arguments&... arguments) {
    const ErrorBound error = detail::plus_roundings<T>(inherited, std::abs(value), count);
    if (error.worst <= std::numeric_limits<double>::max()) [[likely]] {
      return {value, error};
    }
    return beyond_finite(value, count, (arguments.is_bounded() && ...),
                         (std::isfinite(arguments.size()) && ...));
  }

  // Infinities and NaN are exact, and so is what follows from them, such as exp(-inf).
  static Tracked beyond_finite(Value value, double count, bool are_arguments_bounded,
                               bool are_arguments_finite) {
    if (!are_arguments_bounded) return {value, detail::unbounded};
    if (!std::isfinite(std::abs(value))) return {value, ErrorBound{}};
    if (are_arguments_finite) return {value, detail::unbounded};
    return {value, detail::plus_roundings<T>({}, std::abs(value), count)};
  }

  static bool uses_intrinsics() {
    return !detail::is_double<T> && detail::reference_run.arithmetic.fast_math;
  }

  [[nodiscard]] Tracked through(const rules::Function& f) const {
    static_assert(!is_complex<T>, "of the functions, only exp and abs take a complex number");
    const double z = f.value(value_);
    const rules::Shape shape = f.shape(value_, z);
    if (!detail::is_within_first_order(error_, shape.radius)) return {z, detail::unbounded};
    ErrorBound error = detail::of_function(shape, error_);
    if (f.fast_error != nullptr && uses_intrinsics())
      error = detail::plus_independent<T>(error, f.fast_error(value_, z));
    return rounded(z, error, detail::library_roundings<T>({f.float_ulps, f.double_ulps}), *this);
  }

  [[nodiscard]] double magnitude() const {
    return addends_.count > 1 ? addends_.magnitude : size();
  }

  // Adds the roundings of other orders of addition, less those that the operands already include.
  [[nodiscard]] Tracked plus(const Tracked& other) const {
    const Value z = value_ + other.value_;
    const detail::Addends addends{
        std::min(addends_.count + other.addends_.count, detail::Addends::most + 1),
        magnitude() + other.magnitude()};
    const double other_orders = addends.partial_sums(std::abs(z)) - addends_.partial_sums(size()) -
                                other.addends_.partial_sums(other.size());
    ErrorBound error = error_ + other.error_;
    if (other_orders > 0)
      error = detail::plus_independent<T>(error, detail::roundoff<T> * other_orders);
    Tracked sum = rounded(z, error, 1, *this, other);
    sum.addends_ = addends;
    return sum;
  }

  [[nodiscard]] Tracked divided_by(const Tracked& divisor) const {
    const Value z = value_ / divisor.value_;
    if (!detail::is_within_first_order(divisor.error_, divisor.size()))
      return {z, detail::unbounded};
    const double inverse = 1 / divisor.size();
    const ErrorBound relative = detail::of_function({1, 2, 1}, inverse * divisor.error_);
    ErrorBound error = detail::of_product(std::abs(z), inverse * error_, 1, relative);
    // Such a divisor may have overflowed, or its reciprocal underflowed, which leaves zero.
    if (inverse < detail::underflow_error<T>({.flush_to_zero = true})) [[unlikely]] {
      error = error + detail::systematic(std::abs(z));
    }
    constexpr double count = detail::library_roundings<T>(rules::divide) + (is_complex<T> ? 5 : 0);
    return rounded(z, error, count, *this, divisor);
  }

  [[nodiscard]] Tracked to_the_power(const Tracked& y) const {
    const double z = std::pow(value_, y.value_);
    const double power = std::abs(y.value_);
    const double rate = std::abs(std::log(size()));
    const rules::Shape by_base =
        rules::singular(std::abs(z) * power / size(), 1, size() / (power + 1));
    const rules::Shape by_power{std::abs(z) * rate, std::abs(z) * rate * rate, 1 / rate};
    if (!detail::is_within_first_order(error_, by_base.radius) ||
        !detail::is_within_first_order(y.error_, by_power.radius))
      return {z, detail::unbounded};
    ErrorBound error = detail::of_function(by_base, error_);
    if (z != 0) {
      error = detail::of_product(std::abs(z), error, 1,
                                 (1 / std::abs(z)) * detail::of_function(by_power, y.error_));
    }
    if (uses_intrinsics())
      error = detail::plus_independent<T>(error, rules::fast_pow_error(value_, y.value_, z));
    return rounded(z, error, detail::library_roundings<T>(rules::pow), *this, y);
  }

  // It never moves by more than its arguments do, so it is bounded at the origin too.
  [[nodiscard]] Tracked distance_with(const Tracked& y) const {
    const double z = std::hypot(value_, y.value_);
    ErrorBound error = error_ + y.error_;
    if (error.worst < z) {
      error = (size() / z) * error_ + (y.size() / z) * y.error_ +
              detail::cross_term((1 / z) * error, error);
    }
    return rounded(z, error, detail::library_roundings<T>(rules::hypot), *this, y);
  }

  // The angle jumps where y changes its sign on the left of the origin.
  [[nodiscard]] Tracked angle_with(const Tracked& y) const {
    const double z = std::atan2(y.value_, value_);
    const double distance = std::hypot(value_, y.value_);
    const ErrorBound moved = error_ + y.error_;
    if (!detail::is_within_first_order(moved, distance) ||
        (value_ < 0 && y.size() < y.error_.worst))
      return {z, detail::unbounded};
    ErrorBound error;
    if (moved.worst != 0) {
      const ErrorBound across = (y.size() / distance) * error_ + (size() / distance) * y.error_;
      const ErrorBound relative = (1 / distance) * moved;
      error = (1 / distance) * across + detail::cross_term(relative, relative);
    }
    return rounded(z, error, detail::library_roundings<T>(rules::atan2), *this, y);
  }

  [[nodiscard]] bool is_clear_of(const Tracked& other) const {
    const double reach = error_.worst + other.error_.worst;
    return reach == 0 || std::abs(value_ - other.value_) > reach;
  }

  [[nodiscard]] Value against(const Tracked& other) const {
    detail::close_calls.note_comparison(!is_clear_of(other));
    return value_;
  }

  [[nodiscard]] Tracked larger(const Tracked& other) const {
    const Tracked& winner = value_ < other.value_ || std::isnan(value_) ? other : *this;
    if (is_clear_of(other)) return {winner.value_, winner.error_};
    if (!is_bounded() || !other.is_bounded()) return {winner.value_, detail::unbounded};
    const ErrorBound error{std::max(error_.worst, other.error_.worst),
                           std::max(error_.bias, other.error_.bias),
                           std::max(error_.scale, other.error_.scale)};
    return {winner.value_, error};
  }

  [[nodiscard]] Tracked step(double (*f)(double)) const {
    const bool is_clear = error_.worst == 0 || f(value_ - error_.worst) == f(value_ + error_.worst);
    return {f(value_), is_clear ? ErrorBound{} : detail::unbounded};
  }

  Value value_{};
  ErrorBound error_;
  detail::Addends addends_;
};

// A value that the kernel keeps in a narrower type for a while: gh::rounded_to<gh::Half>(x).
template <class Narrow, class T>
Tracked<T> rounded_to(const Tracked<T>& x) {
  return Tracked<T>{Tracked<Narrow>{x}};
}

}  // namespace gh

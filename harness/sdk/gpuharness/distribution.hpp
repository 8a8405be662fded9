// The common ways to draw an input's elements.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "gpuharness/elements.hpp"
#include "gpuharness/random.hpp"

namespace gh {

// The values that an input may take. No input set leaves them.
struct ValueRange {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool whole = false;
};

// By default, reals in [-1, 1] and integers over their whole range.
struct Distribution {
  double (*sample)(Random& numbers, double a, double b) = nullptr;
  double a = 0;
  double b = 0;
  ValueRange range = {};  // NOLINT(readability-redundant-member-init)

  // The parts of a complex number are drawn apart. An integer is rounded, and kept in its range.
  template <class T>
  T draw(Random& numbers) const {
    if constexpr (is_complex<T>) {
      const auto real = draw<typename T::value_type>(numbers);
      return {real, draw<typename T::value_type>(numbers)};
    } else if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      if (sample == nullptr) {
        return static_cast<T>(std::is_same_v<T, bool> ? numbers.bits() % 2 : numbers.bits());
      }
      const double value = std::round(sample(numbers, a, b));
      if (value >= static_cast<double>(Limits::max())) return Limits::max();
      return value > static_cast<double>(Limits::min()) ? static_cast<T>(value) : Limits::min();
    } else {
      return static_cast<T>(sample == nullptr ? numbers.uniform(-1, 1) : sample(numbers, a, b));
    }
  }
};

inline Distribution uniform(double low, double high) {
  const ValueRange range{std::min(low, high), std::max(low, high)};
  const auto sample = [](Random& numbers, double a, double b) { return numbers.uniform(a, b); };
  return {sample, low, high, range};
}

inline Distribution normal(double mean = 0, double deviation = 1) {
  ValueRange range;
  if (deviation == 0) range.low = range.high = mean;
  const auto sample = [](Random& numbers, double a, double b) { return a + b * numbers.normal(); };
  return {sample, mean, deviation, range};
}

// Both ends included. Small ones make real arithmetic exact, so that a check can demand the bits.
inline Distribution integers(std::int32_t low, std::int32_t high) {
  if (low > high) throw std::invalid_argument{"gh::integers takes the lower end first"};
  const ValueRange range{static_cast<double>(low), static_cast<double>(high), true};
  const auto sample = [](Random& numbers, double a, double b) {
    return a + std::floor(numbers.uniform(0, b - a + 1));
  };
  return {sample, range.low, range.high, range};
}

// Positive, with every order of magnitude as likely as any other.
inline Distribution log_uniform(double low, double high) {
  if (low <= 0 || high <= 0) throw std::invalid_argument{"gh::log_uniform takes positive ends"};
  const ValueRange range{std::min(low, high), std::max(low, high)};
  const auto sample = [](Random& numbers, double a, double b) {
    return std::exp(numbers.uniform(a, b));
  };
  return {sample, std::log(low), std::log(high), range};
}

}  // namespace gh

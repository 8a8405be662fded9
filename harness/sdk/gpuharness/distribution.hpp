// The common ways to draw an input's elements.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>

#include "gpuharness/elements.hpp"
#include "gpuharness/random.hpp"

namespace gh {

// By default, reals in [-1, 1] and integers over their whole range.
struct Distribution {
  double (*sample)(Random& numbers, double a, double b) = nullptr;
  double a = 0;
  double b = 0;

  // The parts of a complex number are drawn apart. An integer is rounded, and kept in its range.
  template <class T>
  T draw(Random& numbers) const {
    if constexpr (is_complex<T>) {
      const auto real = draw<typename T::value_type>(numbers);
      return {real, draw<typename T::value_type>(numbers)};
    } else if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      if (sample == nullptr) return static_cast<T>(numbers.bits());
      const double value = std::round(sample(numbers, a, b));
      if (value >= static_cast<double>(Limits::max())) return Limits::max();
      return value > static_cast<double>(Limits::min()) ? static_cast<T>(value) : Limits::min();
    } else {
      return static_cast<T>(sample == nullptr ? numbers.uniform(-1, 1) : sample(numbers, a, b));
    }
  }
};

inline Distribution uniform(double low, double high) {
  return {[](Random& numbers, double a, double b) { return numbers.uniform(a, b); }, low, high};
}

inline Distribution normal(double mean = 0, double deviation = 1) {
  return {[](Random& numbers, double a, double b) { return a + b * numbers.normal(); }, mean,
          deviation};
}

// Both ends included. Small ones make real arithmetic exact, so that a check can demand the bits.
inline Distribution integers(std::int32_t low, std::int32_t high) {
  if (low > high) throw std::invalid_argument{"gh::integers takes the lower end first"};
  return {[](Random& numbers, double a, double b) {
            return a + std::floor(numbers.uniform(0, b - a + 1));
          },
          static_cast<double>(low), static_cast<double>(high)};
}

// Positive, with every order of magnitude as likely as any other.
inline Distribution log_uniform(double low, double high) {
  if (low <= 0 || high <= 0) throw std::invalid_argument{"gh::log_uniform takes positive ends"};
  return {[](Random& numbers, double a, double b) { return std::exp(numbers.uniform(a, b)); },
          std::log(low), std::log(high)};
}

}  // namespace gh

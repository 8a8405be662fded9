// The values and error bounds of common jobs. Reference's expect_ functions state them.
//
// Each bound counts the roundings that a term passes through, and multiplies the terms' absolute
// values by it. A rounding that underflows may lose the type's smallest number besides.
#pragma once

#include <cfloat>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <optional>
#include <stdexcept>
#include <vector>

#include "gpuharness/elements.hpp"

namespace gh {

// The relative error that `count` roundings in T can build up: ku / (1 - ku).
template <class T>
constexpr double roundings(double count) {
  const double first_order = count * precision_of<T>().unit_roundoff;
  return first_order / (1 - first_order);
}

struct SumOptions {
  std::size_t stride = 1;  // between the items of the last array
  // The most additions that a term passes through. By default any order of addition passes.
  std::optional<std::size_t> depth = std::nullopt;
};

struct FftOptions {
  std::size_t length = 0;  // of each of several consecutive transforms; by default there is one
  bool inverse = false;    // exp(+2 pi i jk / n). Neither direction is scaled
};

namespace detail {

// Terms added in long double, so that the sum can judge one made in double.
template <class Value>
class Terms {
 public:
  using Long = std::conditional_t<is_complex<Value>, std::complex<long double>, long double>;

  void add(Long term) {
    sum_ += term;
    magnitude_ += std::abs(term);
    ++count_;
  }

  [[nodiscard]] Value value() const { return static_cast<Value>(sum_); }

  // For a result that is computed in Working, and then stored as a Stored.
  template <class Working, class Stored>
  [[nodiscard]] double allowed(double count, double factor = 1) const {
    constexpr Precision working = precision_of<Working>();
    constexpr Precision stored = precision_of<Stored>();
    if (count * working.unit_roundoff >= 1) {
      throw std::logic_error{
          "so many roundings leave no digit of the result: give a depth, or a wider accumulator"};
    }
    const auto size = static_cast<double>(std::abs(sum_));
    const double own = (count_ + 4) * static_cast<double>(LDBL_EPSILON);
    const double relative = factor * roundings<Working>(count) + own;
    const double error = relative * static_cast<double>(magnitude_) +
                         (count + count_) * working.smallest + roundings<double>(1) * size;
    if (stored.unit_roundoff <= working.unit_roundoff) return error;
    return error + stored.unit_roundoff * (size + error) + stored.smallest;
  }

 private:
  Long sum_ = 0;
  long double magnitude_ = 0;
  double count_ = 0;
};

inline std::size_t least_factor(std::size_t n) {
  for (std::size_t factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) return factor;
  }
  return n;
}

// A Cooley-Tukey transform takes an input to an output through one butterfly for each prime factor
// p of the length. A product with a root of unity costs five roundings: two for the root, three for
// the product. A butterfly of two has one such product and an addition. Any other has two products
// and p additions, which count twice because it may treat cosines and sines apart.
inline double fft_roundings(std::size_t length) {
  double count = 0;
  for (std::size_t p = 0; length > 1; length /= p) {
    p = least_factor(length);
    count += p == 2 ? 6 : 10 + 2 * static_cast<double>(p);
  }
  return count;
}

// The transform of any length, one prime factor in each pass.
class Fourier {
 public:
  using Signal = std::vector<std::complex<double>>;

  Fourier(std::size_t length, bool inverse) : roots_(length) {
    const long double step = (inverse ? 2 : -2) * std::numbers::pi_v<long double> / length;
    for (std::size_t k = 0; k < length; ++k) roots_[k] = std::polar(1.0L, step * k);
  }

  // Between passes, x[k * rest + j] is entry k of the transform of the inputs j, j + rest, ...
  Signal operator()(Signal x) const {
    const std::size_t n = roots_.size();
    Signal next(n);
    for (std::size_t done = 1, p = 0; done < n; done *= p) {
      p = least_factor(n / done);
      const std::size_t rest = n / done / p;
      for (std::size_t i = 0; i < n; ++i) {
        const std::size_t k = i / rest;
        next[i] = 0;
        for (std::size_t q = 0; q < p; ++q) {
          next[i] += roots_[q * k * rest % n] * x[(k % done * p + q) * rest + i % rest];
        }
      }
      x.swap(next);
    }
    return x;
  }

 private:
  Signal roots_;
};

}  // namespace detail
}  // namespace gh

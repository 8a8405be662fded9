// The value and the error bound of a discrete Fourier transform.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <vector>

#include "gpuharness/error_bound.hpp"

namespace gh {

struct FftOptions {
  std::size_t length = 0;  // of each of several consecutive transforms; by default there is one
  bool inverse = false;    // exp(+2 pi i jk / n). Neither direction is scaled
};

namespace detail {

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

// The bound of every element of y, the transform of x. A pass keeps the 2-norm up to its scale, so
// its roundings reach each output with a deviation of u times the 2-norm of x. A peak of y is the
// exception: its own roundings fall on a few outputs only, so it is counted apart.
template <class T>
ErrorBound fft_bound(const Fourier::Signal& x, const Fourier::Signal& y) {
  long double magnitude = 0;
  long double squares = 0;
  long double peak_square = 0;
  for (const std::complex<long double> item : x) {
    magnitude += std::abs(item);
    squares += std::norm(item);
  }
  for (const std::complex<long double> item : y)
    peak_square = std::max(peak_square, std::norm(item));

  const double count = fft_roundings(x.size());
  const double underflow = count * static_cast<double>(x.size()) * precision_of<T>().smallest;
  const double u = precision_of<T>().unit_roundoff + precision_of<double>().unit_roundoff;
  return {
      (roundings<T>(count) + roundings<double>(count)) * static_cast<double>(magnitude) + underflow,
      underflow, u * static_cast<double>(std::sqrt(count * (squares + peak_square)))};
}

}  // namespace detail
}  // namespace gh

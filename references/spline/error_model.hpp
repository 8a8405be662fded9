// Sums that carry bounds on their error in float32. docs/spline.md describes the error model.
#pragma once

#include <cmath>

namespace references::spline {

inline constexpr double unit_round_off = 0x1p-24;

// A value, and three bounds on the error that a float32 kernel may make in it.
struct Bounded {
  double value = 0;
  double worst = 0;
  double bias = 0;   // bounds the part of the error that need not average out
  double scale = 0;  // bounds the standard deviation of the rest

  [[nodiscard]] Bounded times(double factor) const {
    const double size = std::abs(factor);
    return {factor * value, size * worst, size * bias, size * scale};
  }
};

// What one pair adds to a sum.
struct Term {
  double value = 0;
  double size = 0;  // the magnitude of the numbers that it is computed from
  double bias = 0;
  double noise = 0;  // a standard deviation. The error is at most bias + 4 * noise
};

// The terms of one electron, which a kernel may add in any order.
struct TermSum {
  double value = 0;
  double magnitude = 0;  // the sum of the terms' sizes
  double bias = 0;
  double noise = 0;
  double noise_squares = 0;
  double terms = 0;

  void add(const Term& term) {
    *this += {term.value, term.size, term.bias, term.noise, term.noise * term.noise, 1};
  }

  TermSum& operator+=(const TermSum& other) {
    value += other.value;
    magnitude += other.magnitude;
    bias += other.bias;
    noise += other.noise;
    noise_squares += other.noise_squares;
    terms += other.terms;
    return *this;
  }

  [[nodiscard]] TermSum negated() const {
    TermSum opposite = *this;
    opposite.value = -value;
    return opposite;
  }

  // The variance of one addition's error. No partial sum exceeds (magnitude + |value|) / 2, and a
  // rounding error is uniformly distributed.
  [[nodiscard]] double addition_variance() const {
    const double most = unit_round_off * (magnitude + std::abs(value)) / 2;
    return most * most / 3;
  }

  // The rounding of the electron's own position and of the lattice is the same for many terms, so
  // a quarter of their noise adds up linearly.
  [[nodiscard]] double variance() const {
    return noise_squares + noise * noise / 16 + terms * addition_variance();
  }

  // The worst-case error if no term passes through more than `chain` additions.
  [[nodiscard]] double worst(double chain) const {
    return bias + 4 * noise + std::expm1(unit_round_off * chain) * magnitude;
  }

  [[nodiscard]] Bounded bounded() const {
    return {value, worst(terms), bias, std::sqrt(variance())};
  }
};

// A walker's total. The bound allows a kernel to add the electrons' sums serially in float32, as
// atomics do.
class Total {
 public:
  void add(const TermSum& electron) {
    if (electron.terms == 0) return;
    all_ += electron;
    max_terms_ = std::fmax(max_terms_, electron.terms);
    ++electrons_;
    own_variance_ += electron.variance();
    running_variance_ += all_.addition_variance();
  }

  // The whole total may pass through `further` additions. Each pair's error appears in the sums of
  // `ends` electrons.
  [[nodiscard]] Bounded bounded(double further, double ends) const {
    const double variance =
        ends * ends * own_variance_ + running_variance_ + further * all_.addition_variance();
    return {all_.value, all_.worst(std::fmin(max_terms_ + electrons_ + further, all_.terms)),
            all_.bias, std::sqrt(variance)};
  }

 private:
  TermSum all_;
  double max_terms_ = 0;
  double electrons_ = 0;
  double own_variance_ = 0;
  double running_variance_ = 0;
};

}  // namespace references::spline

// The sums init + x[0] + ... + x[i - 1], for every i from 0 to n.
//
// Integer addition wraps and is associative, so every order gives the same bits. In a
// floating-point sum an item passes through at most `depth` additions, so the error is below depth
// * u / (1 - depth * u) times the magnitude, |init| + |x[0]| + ... + |x[i - 1]|. The sums here are
// compensated, so their own error is one rounding to double, plus terms that are 2^35 times
// smaller.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace references::scan {

template <class Integer>
class WrappingSum {
 public:
  void add(Integer item) { sum_ += static_cast<std::make_unsigned_t<Integer>>(item); }
  void add(const WrappingSum& other) { sum_ += other.sum_; }

  [[nodiscard]] Integer value() const { return static_cast<Integer>(sum_); }

 private:
  std::make_unsigned_t<Integer> sum_ = 0;
};

class CompensatedSum {
 public:
  void add(double item) {
    if (std::isfinite(item)) {
      add_finite(item);
      magnitude_ += std::abs(item);
    } else {
      non_finite_ += item;
    }
  }

  void add(const CompensatedSum& other) {
    add_finite(other.rounded_);
    lost_ += other.lost_;
    magnitude_ += other.magnitude_;
    non_finite_ += other.non_finite_;
  }

  [[nodiscard]] double value() const { return non_finite_ == 0 ? rounded_ + lost_ : non_finite_; }

  // The sum of the absolute values of the finite items.
  [[nodiscard]] double magnitude() const { return magnitude_; }

 private:
  // Knuth's two-sum: what the addition rounds away is recovered exactly.
  void add_finite(double item) {
    const double sum = rounded_ + item;
    const double item_part = sum - rounded_;
    lost_ += (rounded_ - (sum - item_part)) + (item - item_part);
    rounded_ = sum;
  }

  double rounded_ = 0;
  double lost_ = 0;
  double magnitude_ = 0;
  // Infinities and NaNs are summed separately, since they would break the two-sum.
  double non_finite_ = 0;
};

template <class T>
using Sum = std::conditional_t<std::is_integral_v<T>, WrappingSum<T>, CompensatedSum>;

template <class T>
class RunningSums {
 public:
  RunningSums(std::span<const T> items, T init)
      : items_{items}, starts_((items.size() + chunk - 1) / chunk + 1) {
    const std::size_t chunks = starts_.size() - 1;
#pragma omp parallel for if (chunks > 1)
    for (std::size_t c = 0; c < chunks; ++c) {
      Sum<T> sum;
      for (std::size_t i = c * chunk; i < end_of(c); ++i) sum.add(items_[i]);
      starts_[c + 1] = sum;
    }
    starts_[0].add(init);
    for (std::size_t c = 0; c < chunks; ++c) starts_[c + 1].add(starts_[c]);
  }

  [[nodiscard]] const Sum<T>& total() const { return starts_.back(); }

  // Calls visit(i, sum) for every i below n, from many threads. If `inclusive`, the sum includes
  // x[i].
  template <class Visit>
  void for_each(bool inclusive, const Visit& visit) const {
    const std::size_t chunks = starts_.size() - 1;
#pragma omp parallel for if (chunks > 1)
    for (std::size_t c = 0; c < chunks; ++c) {
      Sum<T> sum = starts_[c];
      for (std::size_t i = c * chunk; i < end_of(c); ++i) {
        if (inclusive) sum.add(items_[i]);
        visit(i, sum);
        if (!inclusive) sum.add(items_[i]);
      }
    }
  }

 private:
  // This is not a multiple of any kernel's tile size.
  static constexpr std::size_t chunk = 65'521;

  [[nodiscard]] std::size_t end_of(std::size_t c) const {
    return std::min((c + 1) * chunk, items_.size());
  }

  std::span<const T> items_;
  std::vector<Sum<T>> starts_;  // the sum before each chunk, then the total
};

}  // namespace references::scan

#include "harness/validate/error_sizes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace gpuharness {
namespace {

// 1 + ceil(log2(ulps)), read from the bits, because branches on the size of an error are random.
// `ulps` is from 1/2 to 2^32.
std::size_t ulp_entry(double ulps) {
  return ((std::bit_cast<std::uint64_t>(ulps) - 1) >> 52) - 1021;
}

// Unlike std::max, this takes values, which a vectorised loop needs.
double larger(double a, double b) { return a < b ? b : a; }
double smaller(double a, double b) { return b < a ? b : a; }

// Zero where there is nothing to take a share of.
double share(double part, double whole) {
  const double ratio = part / whole;
  return whole > 0 ? ratio : 0;
}

}  // namespace

std::optional<ErrorSizes::Widest> ErrorSizes::keep_if_all_allowed(std::size_t count) {
  double refused = 0;
  double allowed = 0;
  double scale = 0;
#pragma omp simd reduction(+ : refused) reduction(max : allowed, scale)
  for (std::size_t k = waiting_; k < waiting_ + count; ++k) {
    refused += (std::abs(signed_errors_[k]) <= allowed_[k] ? 0.0 : 1.0) +
               (worst_[k] <= beyond_any_bound ? 0.0 : 1.0);
    allowed = larger(allowed, allowed_[k]);
    scale = larger(scale, scales_[k]);
  }
  if (refused > 0) return std::nullopt;
  waiting_ += count;
  return Widest{allowed, scale};
}

void ErrorSizes::sum_up() {
  sum_up_largest();
  if (std::any_of(scales_.begin(), scales_.begin() + waiting_, [](double s) { return s > 0; }))
    sum_up_deviations();
  waiting_ = 0;
}

void ErrorSizes::sum_up_largest() {
  double absolute = largest_.max_abs_error;
  double relative = largest_.max_rel_error;
  double in_ulps = largest_.max_ulp;
  double used = largest_.bound_used;
  Column clamped_ulps;
#pragma omp simd reduction(max : absolute, relative, in_ulps, used)
  for (std::size_t k = 0; k < waiting_; ++k) {
    const double error = std::abs(signed_errors_[k]);
    const double ulps = error / ulps_[k];
    absolute = larger(absolute, error);
    relative = larger(relative, share(error, expected_sizes_[k]));
    in_ulps = larger(in_ulps, ulps);
    used = larger(used, share(error, allowed_[k]));
    clamped_ulps[k] = smaller(larger(0.5, ulps), 0x1p32);
  }
  for (std::size_t k = 0; k < waiting_; ++k) ++ulp_counts_[ulp_entry(clamped_ulps[k])];
  largest_.max_abs_error = absolute;
  largest_.max_rel_error = relative;
  largest_.max_ulp = in_ulps;
  largest_.bound_used = used;
}

void ErrorSizes::sum_up_deviations() {
  Column deviations;
  Column shares;
  for (std::size_t k = 0; k < waiting_; ++k) {
    const double error = std::abs(signed_errors_[k]);
    const double size = smaller(larger(error - biases_[k], 0) / scales_[k], 1e100);
    deviations[k] = std::copysign(size, signed_errors_[k]);
    shares[k] = error / gh::ErrorBound{worst_[k], biases_[k], scales_[k]}.statistical();
  }

  double used = largest_statistical_share_;
  Deviations sums = deviations_;
  double last = last_deviation_;
  for (std::size_t k = 0; k < waiting_; ++k) {
    if (scales_[k] > 0) {
      used = larger(used, shares[k]);
      ++sums.count;
      sums.squares += deviations[k] * deviations[k];
      sums.neighbour_products += deviations[k] * std::exchange(last, deviations[k]);
    }
  }
  largest_statistical_share_ = std::min(used, beyond_any_bound);
  deviations_ = sums;
  last_deviation_ = last;
}

Accuracy ErrorSizes::accuracy() {
  sum_up();
  Accuracy accuracy = largest_;
  if (deviations_.count > 0) accuracy.statistical_used = largest_statistical_share_;
  accuracy.ulp_histogram.assign(ulp_counts_.begin(), ulp_counts_.end());
  while (!accuracy.ulp_histogram.empty() && accuracy.ulp_histogram.back() == 0)
    accuracy.ulp_histogram.pop_back();
  return accuracy;
}

Deviations ErrorSizes::deviations() {
  sum_up();
  return deviations_;
}

}  // namespace gpuharness

// Sums up how large the errors of an output are. Every checked element comes through here, so the
// errors are collected in batches, whose loops the compiler can vectorise.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "gpuharness/error_bound.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

// Stands for an error where none is allowed. It is finite, so that JSON can hold it.
inline constexpr double beyond_any_bound = std::numeric_limits<double>::max();

// Sums over the errors, each less its bias and divided by its predicted standard deviation.
struct Deviations {
  std::uint64_t count = 0;
  double squares = 0;
  double neighbour_products = 0;
};

struct ElementError {
  double signed_error;
  double allowed;
  gh::ErrorBound bound;  // its scale is 0 if it has no statistical part
  double expected_size;
  double ulp;
};

class ErrorSizes {
 public:
  static constexpr std::size_t batch_size = 256;

  void add(const ElementError& error) {
    write(1, [&](std::size_t) { return error; });
    ++waiting_;
  }

  struct Widest {
    double allowed;
    double scale;
  };

  // Adds error_of(k) for each k below `count`, which is at most batch_size, and returns the widest
  // of their tolerances. If an error exceeds its tolerance, or a tolerance is not finite, it adds
  // none of them and returns nothing.
  template <class ErrorOf>
  std::optional<Widest> add_if_all_allowed(std::size_t count, const ErrorOf& error_of) {
    write(count, error_of);
    return keep_if_all_allowed(count);
  }

  void add_exact(std::size_t count) { ulp_counts_[0] += count; }

  // The largest errors and the histogram. The counts of elements are zero.
  [[nodiscard]] Accuracy accuracy();
  [[nodiscard]] Deviations deviations();

 private:
  using Column = std::array<double, batch_size>;

  template <class ErrorOf>
  void write(std::size_t count, const ErrorOf& error_of) {
    if (waiting_ + count > batch_size) sum_up();
    const std::size_t first = waiting_;
    for (std::size_t k = 0; k < count; ++k) {
      const ElementError error = error_of(k);
      signed_errors_[first + k] = error.signed_error;
      allowed_[first + k] = error.allowed;
      worst_[first + k] = error.bound.worst;
      biases_[first + k] = error.bound.bias;
      scales_[first + k] = error.bound.scale;
      expected_sizes_[first + k] = error.expected_size;
      ulps_[first + k] = error.ulp;
    }
  }

  std::optional<Widest> keep_if_all_allowed(std::size_t count);
  void sum_up();
  void sum_up_largest();
  void sum_up_deviations();

  std::size_t waiting_ = 0;  // the first rows of the columns, which are not summed up yet
  Column signed_errors_{};
  Column allowed_{};
  Column worst_{};
  Column biases_{};
  Column scales_{};
  Column expected_sizes_{};
  Column ulps_{};

  Accuracy largest_;
  std::array<std::uint64_t, 34> ulp_counts_{};  // see Accuracy::ulp_histogram
  Deviations deviations_;
  double last_deviation_ = 0;
  double largest_statistical_share_ = 0;
};

}  // namespace gpuharness

// Whether timing samples have settled, or show a step or a trend.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

namespace gpuharness {

// Samples are steady if the medians of their start, of their end and of them all agree. They settle
// if they are steady from some point in their first half on.
class Settling {
 public:
  // The samples are in seconds, in the order in which they were taken. There is at least one.
  explicit Settling(std::span<const double> samples);

  [[nodiscard]] bool has_settled() const { return warm_up_.has_value(); }
  // How many samples came before they settled. Zero if they never did.
  [[nodiscard]] std::size_t warm_up() const { return warm_up_.value_or(0); }
  // The medians of the first few samples and of the last few.
  [[nodiscard]] double first_level() const { return first_level_; }
  [[nodiscard]] double last_level() const { return last_level_; }

 private:
  std::optional<std::size_t> warm_up_;
  double first_level_;
  double last_level_;
};

}  // namespace gpuharness

// The notes about the system that go into a case's record.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "gpuharness/reference.hpp"

namespace spline {

// Reports the parts of the input file that were left out, and warns if the factor is zero
// everywhere.
class Notes {
 public:
  explicit Notes(const std::vector<std::string>& left_out) : left_out_{left_out} {}

  // Records an expected value of the factor or of a derivative. It is thread-safe.
  void record(double value) {
    if (value != 0 && is_all_zero_.load(std::memory_order_relaxed)) is_all_zero_ = false;
  }

  void write(const gh::Reference& ref) const {
    if (ref.input_set() != gh::InputSet::declared) return;
    for (const std::string& sentence : left_out_) ref.note(sentence);
    if (!is_all_zero_) return;
    ref.note(
        "Warning: every expected value of the factor is zero, so this check shows little. "
        "Its functors are not optimised yet, or no pair is in range.");
  }

 private:
  const std::vector<std::string>& left_out_;
  std::atomic<bool> is_all_zero_ = true;
};

}  // namespace spline

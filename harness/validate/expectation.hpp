// The expected values and the tolerances of one output, as the reference states them.
#pragma once

#include <cstdint>
#include <memory>

#include "gpuharness/abi.h"
#include "harness/common/host_memory.hpp"
#include "harness/loader/problem.hpp"
#include "harness/validate/stated_ranges.hpp"

namespace gpuharness {

// A large output is split into `of` parts of about equal length, and this is one of them.
struct Part {
  std::size_t number = 0;
  std::size_t of = 1;

  [[nodiscard]] std::size_t first(std::size_t count) const { return count * number / of; }
  [[nodiscard]] std::size_t end(std::size_t count) const { return count * (number + 1) / of; }
  [[nodiscard]] IndexRange range(std::size_t count) const { return {first(count), end(count)}; }
};

// The arrays span the whole buffer, but only the pages of the wanted range take memory.
class Expectation {
 public:
  Expectation(const BufferSpec& buffer, IndexRange wanted);
  explicit Expectation(const BufferSpec& buffer, Part part = {})
      : Expectation{buffer, part.range(buffer.count)} {}

  // The memory that a whole output takes, if each real has one kind of tolerance.
  static std::size_t usual_bytes(const BufferSpec& buffer);

  [[nodiscard]] gh_expected& abi() { return abi_; }
  [[nodiscard]] const gh_expected& abi() const { return abi_; }

  [[nodiscard]] IndexRange wanted() const {
    return {abi_.unwanted_before, buffer_->count - abi_.unwanted_after};
  }
  // All of the arrays that a comparison of the wanted range reads. The spans do not overlap.
  [[nodiscard]] std::vector<std::span<std::byte>> wanted_memory() const;

  // Call it when the reference has returned. It marks the padding as untouched, and makes the
  // arrays read-only. Throws CaseFailure if the reference has stated ranges that overlap.
  void seal();

 private:
  const BufferSpec* buffer_;
  HostMemory rule_;
  HostMemory value_;
  HostMemory allowed_;
  HostMemory magnitude_;
  HostMemory likely_;
  std::unique_ptr<StatedRanges> ranges_ = std::make_unique<StatedRanges>();
  gh_expected abi_;
};

}  // namespace gpuharness

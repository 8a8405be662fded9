// What a reference states about ranges of one output: lists of right answers, and free order.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "gpuharness/abi.h"

namespace gpuharness {

struct IndexRange {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - first; }
  bool operator==(const IndexRange&) const = default;
};

// Each element of the range holds a different one of the answers.
struct AnswerList : IndexRange {
  std::vector<std::uint64_t> answers;  // sorted
};

struct UnorderedRange : IndexRange {
  std::vector<std::uint32_t> outputs;  // the buffers whose elements stay together
};

class StatedRanges {
 public:
  // The ranges that were stated through this struct's callbacks.
  static const StatedRanges& of(const gh_expected& expected) {
    return *static_cast<const StatedRanges*>(expected.context);
  }

  // The callbacks of gh_expected.
  static void on_list(void* context, std::size_t first, std::size_t count,
                      const std::uint64_t* answers, std::size_t answer_count) noexcept;
  static void on_any_order(void* context, std::size_t first, std::size_t count,
                           const std::uint32_t* outputs, std::size_t output_count) noexcept;

  // Sorts the ranges once the reference has returned. Returns false if two of a kind overlap, or if
  // one ends beyond `count`.
  [[nodiscard]] bool finish(std::size_t count);

  [[nodiscard]] std::span<const AnswerList> lists() const { return lists_; }
  [[nodiscard]] std::span<const UnorderedRange> unordered() const { return unordered_; }

  // Those that overlap the range.
  [[nodiscard]] std::span<const AnswerList> lists_in(IndexRange range) const;
  [[nodiscard]] std::span<const UnorderedRange> unordered_in(IndexRange range) const;

 private:
  std::mutex mutex_;
  std::vector<AnswerList> lists_;
  std::vector<UnorderedRange> unordered_;
};

}  // namespace gpuharness

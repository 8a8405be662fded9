#include "harness/validate/stated_ranges.hpp"

#include <algorithm>

namespace gpuharness {
namespace {

template <class Range>
bool sort_disjoint(std::vector<Range>& ranges, std::size_t count) {
  std::ranges::sort(ranges, {}, &IndexRange::first);
  std::size_t end = 0;
  for (const Range& range : ranges) {
    if (range.first < end || range.end < range.first) return false;
    end = range.end;
  }
  return end <= count;
}

template <class Range>
std::span<const Range> overlapping(const std::vector<Range>& ranges, IndexRange wanted) {
  const auto first = std::ranges::upper_bound(ranges, wanted.first, {}, &IndexRange::end);
  return {first, std::ranges::lower_bound(first, ranges.end(), wanted.end, {}, &IndexRange::first)};
}

}  // namespace

void StatedRanges::on_list(void* context, std::size_t first, std::size_t count,
                           const std::uint64_t* answers, std::size_t answer_count) noexcept {
  AnswerList list{{first, first + count}, {answers, answers + answer_count}};
  std::ranges::sort(list.answers);
  auto& self = *static_cast<StatedRanges*>(context);
  const std::scoped_lock lock{self.mutex_};
  if (answer_count > 0) self.lists_.push_back(std::move(list));
}

void StatedRanges::on_any_order(void* context, std::size_t first, std::size_t count,
                                const std::uint32_t* outputs, std::size_t output_count) noexcept {
  auto& self = *static_cast<StatedRanges*>(context);
  const std::scoped_lock lock{self.mutex_};
  self.unordered_.push_back({{first, first + count}, {outputs, outputs + output_count}});
}

bool StatedRanges::finish(std::size_t count) {
  return sort_disjoint(lists_, count) && sort_disjoint(unordered_, count);
}

std::span<const AnswerList> StatedRanges::lists_in(IndexRange range) const {
  return overlapping(lists_, range);
}

std::span<const UnorderedRange> StatedRanges::unordered_in(IndexRange range) const {
  return overlapping(unordered_, range);
}

}  // namespace gpuharness

#include "harness/validate/arrangement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "gpuharness/parallel.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/free_memory.hpp"
#include "harness/validate/matching.hpp"

namespace gpuharness {
namespace {

// Those that overlap the part. Throws CaseFailure unless each element is in at most one of them.
std::vector<const UnorderedRange*> unordered_ranges(const std::vector<BufferSpec>& buffers,
                                                    const ExpectedOutputs& expected, Part part) {
  std::vector<const UnorderedRange*> ranges;
  std::vector<std::vector<IndexRange>> by_buffer(buffers.size());
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (expected[i] == nullptr) continue;
    for (const auto& range :
         StatedRanges::of(*expected[i]).unordered_in(part.range(buffers[i].count))) {
      if (range.outputs.empty()) continue;
      ranges.push_back(&range);
      for (const std::size_t output : range.outputs) {
        if (output >= buffers.size() || !buffers[output].is_output ||
            buffers[output].count != buffers[i].count)
          throw CaseFailure{"a range in any order needs outputs of equal size"};
        by_buffer[output].push_back(range);
      }
    }
  }
  const auto overlap = [](IndexRange a, IndexRange b) { return b.first < a.end; };
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    std::ranges::sort(by_buffer[i], {}, &IndexRange::first);
    if (std::ranges::adjacent_find(by_buffer[i], overlap) == by_buffer[i].end()) continue;
    throw CaseFailure{
        fmt::format(R"(the reference states ranges of "{}" that overlap)", buffers[i].name)};
  }
  return ranges;
}

void reorder(ArrangedOutput& output, std::size_t element_bytes, IndexRange range,
             const std::vector<std::size_t>& places) {
  std::byte* const data = output.data.data();
  const std::vector<std::byte> written(data + range.first * element_bytes,
                                       data + range.end * element_bytes);
  for (std::size_t i = range.first; i < range.end; ++i) {
    const std::size_t place = places[i - range.first];
    std::memcpy(data + i * element_bytes, &written[(place - range.first) * element_bytes],
                element_bytes);
    output.offsets.as<std::size_t>()[i] = place - i;
  }
}

// An answer may be used as often as it is listed.
void flag_repeats(ArrangedOutput& output, gh_type type, const AnswerList& list) {
  std::vector<std::ptrdiff_t> uses(list.answers.size());
  for (std::size_t i = list.first; i < list.end; ++i) {
    const auto found =
        std::ranges::equal_range(list.answers, integer_at(type, output.data.data(), i));
    if (found.empty()) continue;
    if (++uses[static_cast<std::size_t>(found.begin() - list.answers.begin())] > std::ssize(found))
      output.repeats.data()[i] = std::byte{1};
  }
}

}  // namespace

std::vector<IndexRange> ranges_to_state(const std::vector<BufferSpec>& buffers,
                                        const ExpectedOutputs& expected, Part part) {
  std::vector<IndexRange> wanted;
  wanted.reserve(buffers.size());
  for (const BufferSpec& buffer : buffers) wanted.push_back(part.range(buffer.count));
  for (const UnorderedRange* range : unordered_ranges(buffers, expected, part)) {
    for (const std::size_t output : range->outputs) {
      wanted[output] = {std::min(wanted[output].first, range->first),
                        std::max(wanted[output].end, range->end)};
    }
  }
  return wanted;
}

std::map<std::size_t, ArrangedOutput> arrange_outputs(
    const std::vector<BufferSpec>& buffers, const ExpectedOutputs& expected, Part part,
    const std::function<HostMemory(std::size_t)>& copy_of) {
  std::map<std::size_t, ArrangedOutput> arranged;
  const auto copied = [&](std::size_t i) -> ArrangedOutput& {
    const std::size_t count = buffers[i].count;
    if (!arranged.contains(i))
      arranged[i] = {copy_of(i), HostMemory{count * sizeof(std::size_t)}, HostMemory{count}};
    return arranged[i];
  };

  const std::vector<const UnorderedRange*> ranges = unordered_ranges(buffers, expected, part);
  std::size_t bytes = 0;
  for (const UnorderedRange* range : ranges) {
    for (const std::size_t output : range->outputs) copied(output);
    bytes = std::max(bytes, range->size() * matching_bytes(range->outputs.size()));
  }
  if (bytes > 0) demand_memory("host", bytes, available_host_bytes());
  gh::parallel_ranges(ranges.size(), 1, [&](std::size_t k, std::size_t /*end*/) {
    const UnorderedRange& range = *ranges[k];
    std::vector<OutputColumn> columns;
    columns.reserve(range.outputs.size());
    for (const std::size_t i : range.outputs)
      columns.push_back({&buffers[i], expected[i], arranged.at(i).data.data()});
    const std::vector<std::size_t> places = match_rows(columns, range);
    for (const std::size_t i : range.outputs)
      reorder(arranged.at(i), buffers[i].element_bytes(), range, places);
  });

  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (expected[i] == nullptr) continue;
    for (const auto& list : StatedRanges::of(*expected[i]).lists_in(part.range(buffers[i].count))) {
      if (list.size() > 1) flag_repeats(copied(i), buffers[i].layout.type, list);
    }
  }
  return arranged;
}

}  // namespace gpuharness

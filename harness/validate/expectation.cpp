#include "harness/validate/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/common/errors.hpp"

namespace gpuharness {
namespace {

std::size_t value_bytes(const BufferSpec& buffer) {
  return element_types.at(wide_type(buffer.layout.type)).bytes;
}

}  // namespace

Expectation::Expectation(const BufferSpec& buffer, IndexRange wanted)
    : buffer_{&buffer},
      rule_{buffer.count},
      value_{buffer.count * value_bytes(buffer)},
      allowed_{buffer.count * sizeof(double)},
      magnitude_{buffer.count * sizeof(double)},
      likely_{buffer.count * sizeof(gh_likely_error)},
      abi_{sizeof abi_,
           rule_.as<std::uint8_t>(),
           value_.data(),
           allowed_.as<double>(),
           magnitude_.as<double>(),
           0,
           "yes",
           "no",
           wanted.first,
           buffer.count - wanted.end,
           likely_.as<gh_likely_error>(),
           ranges_.get(),
           StatedRanges::on_list,
           StatedRanges::on_any_order} {}

std::size_t Expectation::usual_bytes(const BufferSpec& buffer) {
  return buffer.count *
         (1 + value_bytes(buffer) + (is_integer(buffer.layout.type) ? 0 : sizeof(double)));
}

std::vector<std::span<std::byte>> Expectation::wanted_memory() const {
  std::vector<std::span<std::byte>> spans;
  if (buffer_->count == 0) return spans;
  const IndexRange range = wanted();
  for (const HostMemory* array : {&rule_, &value_, &allowed_, &magnitude_, &likely_}) {
    const std::size_t size = array->bytes().size() / buffer_->count;
    spans.push_back(array->bytes().subspan(range.first * size, range.size() * size));
  }
  // For GH_EXPECTED_ONE_MAGNITUDE.
  if (range.first > 0 || range.end == 0) spans.push_back(magnitude_.bytes().first(sizeof(double)));
  return spans;
}

void Expectation::seal() {
  const BufferSpec& buffer = *buffer_;
  if (buffer.padding > 0) {
    const std::size_t pitch = buffer.pitch();
    const std::size_t end = buffer.count - abi_.unwanted_after;
    for (std::size_t row = abi_.unwanted_before / pitch; row * pitch < end; ++row)
      std::fill_n(abi_.rule + (row + 1) * pitch - buffer.padding, buffer.padding,
                  GH_RULE_UNTOUCHED);
  }
  for (const HostMemory* array : {&rule_, &value_, &allowed_, &magnitude_, &likely_}) array->seal();
  if (!ranges_->finish(buffer.count)) {
    throw CaseFailure{fmt::format(
        R"(the reference states ranges of "{}" that overlap, or that end beyond it)", buffer.name)};
  }
}

}  // namespace gpuharness

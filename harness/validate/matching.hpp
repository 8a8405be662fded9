// Pairs the elements that a kernel wrote in an order of its own with those of the reference.
#pragma once

#include <cstddef>
#include <vector>

#include "harness/loader/problem.hpp"
#include "harness/validate/stated_ranges.hpp"

namespace gpuharness {

struct OutputColumn {
  const BufferSpec* buffer;
  const gh_expected* expected;
  const std::byte* data;  // the whole output, as the kernel wrote it
};

// For each expected element of the range, the index at which the kernel wrote it. The elements of
// several outputs that have the same index are matched as one row.
//
// Rows whose exact values agree are paired first, so that one wrong row does not misalign the
// others. Values that have a tolerance are paired in ascending order.
std::vector<std::size_t> match_rows(const std::vector<OutputColumn>& columns, IndexRange range);

// The memory that match_rows takes for each row, at most.
constexpr std::size_t matching_bytes(std::size_t columns) { return 48 + 32 * columns; }

// An integer element as the ABI lists it: sign-extended to 64 bits.
std::uint64_t integer_at(gh_type type, const void* data, std::size_t i);

}  // namespace gpuharness

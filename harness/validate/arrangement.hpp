// Brings the ranges that may be in any order into the reference's order, so that they can be
// compared element by element.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "harness/validate/expectation.hpp"

namespace gpuharness {

// A host copy of one output.
struct ArrangedOutput {
  HostMemory data;
  HostMemory offsets;  // for each element, from its index here to where the kernel wrote it
  HostMemory repeats;  // a flag for each element that repeats a listed answer

  [[nodiscard]] std::size_t written_index(std::size_t i) const {
    return i + offsets.as<std::size_t>()[i];
  }
  [[nodiscard]] bool is_repeat(std::size_t i) const { return repeats.data()[i] != std::byte{0}; }
};

// By buffer index, with null for the inputs.
using ExpectedOutputs = std::vector<const gh_expected*>;

// The range of each buffer that the reference has to state so that this part can be checked. It is
// the part itself, unless a range in any order crosses one of its ends.
std::vector<IndexRange> ranges_to_state(const std::vector<BufferSpec>& buffers,
                                        const ExpectedOutputs& expected, Part part);

// Arranges one part of the outputs. The result has only those that need it, by buffer index.
std::map<std::size_t, ArrangedOutput> arrange_outputs(
    const std::vector<BufferSpec>& buffers, const ExpectedOutputs& expected, Part part,
    const std::function<HostMemory(std::size_t buffer)>& copy_of);

}  // namespace gpuharness

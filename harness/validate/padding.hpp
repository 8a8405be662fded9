// Buffers with a pitch, whose rows end in padding.
#pragma once

#include <span>

#include "harness/common/host_memory.hpp"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// A copy of the rows with nothing between them.
HostMemory without_padding(const BufferSpec& buffer, std::span<const std::byte> data);

// The reverse: copies such rows into `data`, and leaves its padding alone.
void restore_rows(const BufferSpec& buffer, const HostMemory& rows, std::span<std::byte> data);

// Fills an input's padding with values that make a stray access show: NaN, or a large integer.
// Where an output overwrites the input it uses a negative number, because arithmetic leaves NaN
// unchanged.
void poison_padding(const BufferSpec& input, bool is_overwritten, std::span<std::byte> data);

}  // namespace gpuharness

// SHA-256, as 64 hexadecimal digits.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gpuharness {

std::string sha256_of(std::string_view text);

// The hash of the hashes of the memory's blocks, which all cores work on.
std::string sha256_in_blocks(std::span<const std::byte> memory);

}  // namespace gpuharness

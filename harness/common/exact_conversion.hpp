// Conversion between element types that changes no value.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "gpuharness/abi.h"

namespace gpuharness {

// Stops at the first element that `to_type` cannot hold exactly, and returns its index. Returns
// nothing if all were converted. A NaN stays a NaN, and a complex number whose imaginary part is
// zero converts to a real.
std::optional<std::size_t> convert_exactly(gh_type from_type, std::span<const std::byte> from,
                                           gh_type to_type, std::span<std::byte> to);

// Whether every possible value of `from` is a value of `to`.
bool holds_every_value(gh_type to, gh_type from);

std::string spell_element(gh_type type, const std::byte* element);

}  // namespace gpuharness

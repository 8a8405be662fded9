// Detects inputs that are so regular that the rounding errors of a sum are not independent.
#pragma once

#include <cstdint>
#include <vector>

#include "harness/validate/elements.hpp"

namespace gpuharness {

// True if a sample of its non-zero reals has few distinct sizes, or if neighbours along some axis
// are nearly equal. Zeros do not count, since adding one is exact.
bool is_patterned(const Elements& array, const std::vector<std::uint64_t>& shape);

}  // namespace gpuharness

// The depths that variants declare, where the allowed error depends on their method.
#pragma once

#include <bit>
#include <cstdint>

#include "plugins/hmc/sizes.hpp"

namespace hmc {

// The float32 roundings in a transform of the correlation: four for each radix-2 level. A variant
// that transforms it in double declares 0.
constexpr std::uint64_t float_spectrum_depth(const Sizes& sizes) {
  return 4 * std::uint64_t{static_cast<unsigned>(std::bit_width(sizes.sites()))};
}

// For a float32 dot product, in roundings of the double that receives it. cuBLAS does not document
// its order: this assumes 16,384 threads or more, and a tree over them.
constexpr std::uint64_t float_dot_depth(std::uint64_t count) { return (64 + count / 16'384) << 29; }

}  // namespace hmc

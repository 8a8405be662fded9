// The depths that variants declare, where the tolerance depends on their method.
#pragma once

#include <bit>
#include <cstdint>

#include "plugins/hmc/operation/sizes.hpp"

namespace hmc {

// The float32 roundings in a transform of the correlation: four for each radix-2 level. A variant
// that transforms it in double declares 0.
constexpr std::uint64_t float_spectrum_depth(const Sizes& sizes) {
  return 4 * std::uint64_t{static_cast<unsigned>(std::bit_width(sizes.sites()))};
}

// The most float32 additions that a square may pass through in `kinetic`. At the published size
// this allows a tree in each block followed by one atomic addition. It rules out a serial sum,
// which loses 2%.
inline constexpr std::uint64_t max_kinetic_depth = 1 << 16;

}  // namespace hmc

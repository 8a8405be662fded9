// Splits samples into consecutive blocks whose lengths differ by at most one.
#pragma once

#include <span>

namespace gpuharness {

inline std::span<const double> block_of(std::span<const double> samples, std::size_t block,
                                        std::size_t blocks) {
  const std::size_t begin = block * samples.size() / blocks;
  return samples.subspan(begin, (block + 1) * samples.size() / blocks - begin);
}

}  // namespace gpuharness

// A 64-bit digest that tells whether a buffer has changed, without moving the buffer.
//
// It is the wrapping sum of one term for each 8-byte word. For a given position the term is a
// bijection of the word, so a change to one word always shows; changes to several cancel with a
// chance near 2^-64.
#pragma once

#include <cstdint>

#include "gpuharness/cuda.hpp"

namespace gpuharness {

// The mixing steps and constants are those of SplitMix64 (Steele, Lea and Flood; Stafford).
GH_HOST_DEVICE constexpr std::uint64_t digest_term(std::uint64_t word, std::uint64_t position) {
  std::uint64_t z = word + (position + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

}  // namespace gpuharness

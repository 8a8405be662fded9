// A 64-bit digest that tells whether a buffer has changed, without moving the buffer.
//
// It is the wrapping sum of one term for each 8-byte word. For a given position the term is a
// bijection of the word, so a change to one word always shows; changes to several cancel with a
// chance near 2^-64.
#pragma once

#include <cstddef>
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

// Any memory as whole, aligned words, and the few bytes before and after them.
struct DigestedBytes {
  DigestedBytes(const void* memory, std::size_t size)
      : bytes{static_cast<const unsigned char*>(memory)} {
    const std::size_t to_boundary = -reinterpret_cast<std::uintptr_t>(memory) % 8;
    head = to_boundary < size ? to_boundary : size;
    words = (size - head) / 8;
    tail = (size - head) % 8;
  }

  [[nodiscard]] GH_HOST_DEVICE std::uint64_t term(std::size_t word) const {
    return digest_term(reinterpret_cast<const std::uint64_t*>(bytes + head)[word], word);
  }

  [[nodiscard]] GH_HOST_DEVICE std::uint64_t terms_of_the_ends() const {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < head + tail; ++i)
      sum += digest_term(bytes[i < head ? i : i + 8 * words], words + i);
    return sum;
  }

  const unsigned char* bytes;
  std::size_t head;
  std::size_t words;
  std::size_t tail;
};

}  // namespace gpuharness

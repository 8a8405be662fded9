// Philox4x32-10 and Philox4x64-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as
// easy as 1, 2, 3" (SC11). Four random words are a function of a counter and a key, so the host and
// the GPU can draw any of them in any order.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

namespace gh {

// Word is std::uint32_t or std::uint64_t. Kernels can call it under --expt-relaxed-constexpr.
template <class Word>
constexpr std::array<Word, 4> philox(std::array<Word, 4> counter, std::array<Word, 2> key) {
  static_assert(std::is_same_v<Word, std::uint32_t> || std::is_same_v<Word, std::uint64_t>);
  constexpr int bits = 8 * sizeof(Word);
  using Product = std::conditional_t<bits == 32, std::uint64_t, __uint128_t>;
  constexpr Product multiplier_0 = bits == 32 ? 0xD2511F53 : 0xD2E7470EE14C6C93;
  constexpr Product multiplier_1 = bits == 32 ? 0xCD9E8D57 : 0xCA5A826395121157;
  // The leading bits of the fractions of the golden ratio and of the square root of 3.
  constexpr Word key_step_0 = 0x9E3779B97F4A7C15 >> (64 - bits);
  constexpr Word key_step_1 = 0xBB67AE8584CAA73B >> (64 - bits);

  for (int round = 0; round < 10; ++round) {
    const Product first = multiplier_0 * counter[0];
    const Product second = multiplier_1 * counter[2];
    counter = {static_cast<Word>(second >> bits) ^ counter[1] ^ key[0], static_cast<Word>(second),
               static_cast<Word>(first >> bits) ^ counter[3] ^ key[1], static_cast<Word>(first)};
    key = {key[0] + key_step_0, key[1] + key_step_1};
  }
  return counter;
}

}  // namespace gh

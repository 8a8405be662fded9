// Cache hints that keep the columns and rows in the L2 while the spectra stream through it.
#pragma once

#include <cstring>

#include "plugins/hmc/common/device/totals.hpp"

namespace hmc::pruned {

inline constexpr unsigned cache_line_values = 128 / sizeof(Complex);

// These two mark their data as the first to be evicted.
template <class T>
__device__ T load_streaming(const T* from) {
  using Word = std::conditional_t<alignof(T) == 16, float4, float2>;
  std::array<Word, sizeof(T) / sizeof(Word)> words;
#pragma unroll
  for (unsigned i = 0; i < words.size(); ++i)
    words[i] = __ldcs(reinterpret_cast<const Word*>(from) + i);
  T value;
  memcpy(&value, &words, sizeof value);
  return value;
}

__device__ inline void store_streaming(Complex* to, Complex value) {
  __stcs(reinterpret_cast<float2*>(to), float2{value.re, value.im});
}

// Drops a line from the L2 without writing it to DRAM. Its contents are undefined until the next
// write.
__device__ inline void discard([[maybe_unused]] const Complex* line) {
#if __CUDA_ARCH__ >= 800
  asm volatile("discard.global.L2 [%0], 128;" ::"l"(__cvta_generic_to_global(line)) : "memory");
#endif
}

}  // namespace hmc::pruned

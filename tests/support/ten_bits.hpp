// A planted loss of precision, for the host and the GPU.
#pragma once

#include <cstdint>
#include <cstring>

#include "gpuharness/cuda.hpp"

namespace test {

// The mantissa of TF32, and of half precision. It works on the bits, because a compiler that fuses
// multiplications with additions would undo a rounding that is made by arithmetic.
GH_HOST_DEVICE inline float with_ten_bits(float x) {
  std::uint32_t bits = 0;
  memcpy(&bits, &x, sizeof x);
  bits = (bits + 0x1000U) & ~0x1fffU;
  memcpy(&x, &bits, sizeof x);
  return x;
}

}  // namespace test

// A range test in 8-bit coordinates, which costs a pair one dot product of four bytes. It may pass
// a pair that is slightly out of range, but never refuses one that is in range.
//
// |a - b|^2 < R^2 is -a.b + |b|^2 / 2 + (|a|^2 - R^2) / 2 < 0. The fourth byte of b carries the
// second term, in units of 64, and the accumulator carries the third.
#pragma once

#include <bit>
#include <cstdint>

#include "plugins/spline/common/vector.hpp"

namespace spline {

class RangeTest {
 public:
  // A partner that no test passes.
  static constexpr int nobody = 127 << 24;

  // `own` must be within `radius` of the origin, and every partner within `radius + reach`.
  GH_HOST_DEVICE RangeTest(Vec own, float radius, float reach) : scale_{120 / (radius + reach)} {
    // Rounding moves each of the two points by up to half of sqrt(3).
    const float range = scale_ * reach + 1.74f;
    const int negated = bytes_of(-scale_, own);
    own_ = negated | 64 << 24;
    bias_ = (dot_bytes(negated, negated, 0) - static_cast<int>(range * range)) / 2 - 2;
  }

  // Tests of the same radius and reach encode a partner alike.
  [[nodiscard]] GH_HOST_DEVICE int encode(Vec partner) const {
    const int bytes = bytes_of(scale_, partner);
    return bytes | dot_bytes(bytes, bytes, 0) / 128 << 24;
  }

  // The result is negative if the partner may be in range.
  GH_HOST_DEVICE int operator()(int partner) const { return dot_bytes(own_, partner, bias_); }

 private:
  GH_HOST_DEVICE static int bytes_of(float scale, Vec v) {
    const auto byte = [scale](float x) {
      return std::bit_cast<int>(fmaf(x, scale, 0x1.8p23f)) & 0xff;
    };
    return byte(v.x) | byte(v.y) << 8 | byte(v.z) << 16;
  }

  GH_HOST_DEVICE static int dot_bytes(int a, int b, int sum) {
#ifdef __CUDA_ARCH__
    return __dp4a(a, b, sum);
#else
    for (int shift = 0; shift < 32; shift += 8) {
      sum += static_cast<std::int8_t>(a >> shift) * static_cast<std::int8_t>(b >> shift);
    }
    return sum;
#endif
  }

  float scale_;
  int own_;
  int bias_;
};

}  // namespace spline

// Fourier transforms of a few values in a thread's registers. `sign` is that of the exponent.
#pragma once

#include <array>

#include "plugins/hmc/common/device/totals.hpp"

namespace hmc::pruned {

template <std::size_t n>
using Values = std::array<Complex, n>;

__device__ inline Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
__device__ inline Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
__device__ inline Complex operator*(float a, Complex b) { return {a * b.re, a * b.im}; }
__device__ inline Complex conjugate(Complex a) { return {a.re, -a.im}; }

// Returns a * (sign * i).
template <int sign>
__device__ Complex times_i(Complex a) {
  return sign > 0 ? Complex{-a.im, a.re} : Complex{a.im, -a.re};
}

// Returns a * w for sign > 0, and a * conjugate(w) otherwise.
template <int sign>
__device__ Complex twiddle(Complex a, Complex w) {
  return w.re * a + w.im * times_i<sign>(a);
}

template <int sign>
__device__ Values<2> dft(const Values<2>& v) {
  return {v[0] + v[1], v[0] - v[1]};
}

template <int sign>
__device__ Values<3> dft(const Values<3>& v) {
  const Complex sum = v[1] + v[2];
  const Complex middle = v[0] - 0.5F * sum;
  const Complex across = 0.8660254038F * times_i<sign>(v[1] - v[2]);
  return {v[0] + sum, middle + across, middle - across};
}

template <int sign>
__device__ Values<4> dft(const Values<4>& v) {
  const Values<2> even = dft<sign>(Values<2>{v[0], v[2]});
  const Values<2> odd = dft<sign>(Values<2>{v[1], v[3]});
  const Complex turned = times_i<sign>(odd[1]);
  return {even[0] + odd[0], even[1] + turned, even[0] - odd[0], even[1] - turned};
}

// The prime-factor algorithm: 3 and 4 are coprime, so Good's index mapping needs no twiddle
// factors.
template <int sign>
__device__ Values<12> dft(const Values<12>& v) {
  std::array<Values<3>, 4> threes;
#pragma unroll
  for (unsigned b = 0; b < 4; ++b) {
    threes[b] = dft<sign>(Values<3>{v[3 * b], v[(3 * b + 4) % 12], v[(3 * b + 8) % 12]});
  }
  Values<12> out;
#pragma unroll
  for (unsigned a = 0; a < 3; ++a) {
    const auto four = dft<sign>(Values<4>{threes[0][a], threes[1][a], threes[2][a], threes[3][a]});
#pragma unroll
    for (unsigned b = 0; b < 4; ++b) out[(4 * a + 9 * b) % 12] = four[b];
  }
  return out;
}

template <int sign>
__device__ Complex twiddle_by_sixteenths(Complex a, unsigned count) {
  constexpr std::array<float, 4> cosines{1, 0.9238795325F, 0.7071067812F, 0.3826834324F};
  if (count % 4 != 0) a = twiddle<sign>(a, {cosines[count % 4], cosines[4 - count % 4]});
  if (count >= 4) a = times_i<sign>(a);
  return count >= 8 ? times_i<sign>(a) : a;
}

template <int sign>
__device__ Values<16> dft(const Values<16>& v) {
  std::array<Values<4>, 4> fours;
#pragma unroll
  for (unsigned a = 0; a < 4; ++a) {
    fours[a] = dft<sign>(Values<4>{v[a], v[a + 4], v[a + 8], v[a + 12]});
  }
  Values<16> out;
#pragma unroll
  for (unsigned b = 0; b < 4; ++b) {
    Values<4> four;
#pragma unroll
    for (unsigned a = 0; a < 4; ++a) four[a] = twiddle_by_sixteenths<sign>(fours[a][b], a * b);
    four = dft<sign>(four);
#pragma unroll
    for (unsigned a = 0; a < 4; ++a) out[b + 4 * a] = four[a];
  }
  return out;
}

}  // namespace hmc::pruned

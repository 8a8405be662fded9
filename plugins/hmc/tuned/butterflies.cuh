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

template <int sign>
__device__ Values<5> dft(const Values<5>& v) {
  const Values<2> near = dft<sign>(Values<2>{v[1], v[4]});
  const Values<2> far = dft<sign>(Values<2>{v[2], v[3]});
  const Complex first = v[0] + 0.3090169944F * near[0] - 0.8090169944F * far[0];
  const Complex second = v[0] - 0.8090169944F * near[0] + 0.3090169944F * far[0];
  const Complex across = times_i<sign>(0.9510565163F * near[1] + 0.5877852523F * far[1]);
  const Complex back = times_i<sign>(0.5877852523F * near[1] - 0.9510565163F * far[1]);
  return {v[0] + near[0] + far[0], first + across, second + back, second - back, first - across};
}

// The prime-factor algorithm: m and n are coprime, so Good's index mapping needs no twiddle
// factors. Frequency k comes out at its remainders by m and n.
template <int sign, unsigned m, unsigned n>
__device__ Values<m * n> coprime_dft(const Values<m * n>& v) {
  std::array<Values<n>, m> rows;
#pragma unroll
  for (unsigned b = 0; b < n; ++b) {
    Values<m> column;
#pragma unroll
    for (unsigned a = 0; a < m; ++a) column[a] = v[(m * b + n * a) % (m * n)];
    column = dft<sign>(column);
#pragma unroll
    for (unsigned a = 0; a < m; ++a) rows[a][b] = column[a];
  }
#pragma unroll
  for (Values<n>& row : rows) row = dft<sign>(row);
  Values<m * n> out;
#pragma unroll
  for (unsigned k = 0; k < m * n; ++k) out[k] = rows[k % m][k % n];
  return out;
}

template <int sign>
__device__ Values<6> dft(const Values<6>& v) {
  return coprime_dft<sign, 3, 2>(v);
}

template <int sign>
__device__ Values<10> dft(const Values<10>& v) {
  return coprime_dft<sign, 5, 2>(v);
}

template <int sign>
__device__ Values<12> dft(const Values<12>& v) {
  return coprime_dft<sign, 3, 4>(v);
}

template <int sign>
__device__ Complex twiddle_by_sixteenths(Complex a, unsigned count) {
  constexpr std::array<float, 4> cosines{1, 0.9238795325F, 0.7071067812F, 0.3826834324F};
  if (count % 4 != 0) a = twiddle<sign>(a, {cosines[count % 4], cosines[4 - count % 4]});
  if (count >= 4) a = times_i<sign>(a);
  return count >= 8 ? times_i<sign>(a) : a;
}

template <int sign>
__device__ Values<8> dft(const Values<8>& v) {
  const Values<4> even = dft<sign>(Values<4>{v[0], v[2], v[4], v[6]});
  const Values<4> odd = dft<sign>(Values<4>{v[1], v[3], v[5], v[7]});
  Values<8> out;
#pragma unroll
  for (unsigned k = 0; k < 4; ++k) {
    const Complex turned = twiddle_by_sixteenths<sign>(odd[k], 2 * k);
    out[k] = even[k] + turned;
    out[k + 4] = even[k] - turned;
  }
  return out;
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

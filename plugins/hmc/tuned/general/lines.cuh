// Transforms of a block's lines in shared memory, for a length that is known only at run time. The
// forward transform decimates in frequency and the inverse in time, so neither reorders anything.
#pragma once

#include "plugins/hmc/tuned/butterflies.cuh"
#include "plugins/hmc/tuned/general/line_plan.hpp"

namespace hmc::pruned::general {

__device__ inline Complex* shared_values() {
  extern __shared__ float4 dynamic_shared[];
  return reinterpret_cast<Complex*>(dynamic_shared);
}

// One thread's share of the lines: it does every `step`th butterfly of one line.
struct LineShare {
  unsigned start;   // the line's first value in shared memory
  unsigned stride;  // between the values of the line
  unsigned first;
  unsigned step;
};

// Splits each part of `radix * span` values into parts of `span`, or joins those if sign > 0.
template <int sign, unsigned radix>
__device__ void do_round(const LinePlan& plan, const LineShare& share, unsigned span) {
  const unsigned butterflies = plan.length / radix;
  const unsigned parts = butterflies / span;
  const unsigned stride = span * share.stride;
#pragma unroll 1
  for (unsigned butterfly = share.first; butterfly < butterflies; butterfly += share.step) {
    const unsigned k = butterfly % span;
    Complex* const line =
        shared_values() + share.start + ((butterfly - k) * radix + k) * share.stride;
    Values<radix> values;
    const auto apply_twiddles = [&] {
      if (span == 1) return;
#pragma unroll
      for (unsigned j = 1; j < radix; ++j) {
        values[j] = twiddle<sign>(values[j], plan.twiddles[j * k * parts]);
      }
    };
#pragma unroll
    for (unsigned j = 0; j < radix; ++j) values[j] = line[j * stride];
    if (sign > 0) apply_twiddles();
    values = dft<sign>(values);
    if (sign < 0) apply_twiddles();
#pragma unroll
    for (unsigned j = 0; j < radix; ++j) line[j * stride] = values[j];
  }
}

template <std::size_t i>
inline constexpr unsigned radix_at = radices[i];

// The whole block must call it. It begins and ends with a barrier.
template <int sign>
__device__ void transform(const LinePlan& plan, const LineShare& share) {
  unsigned span = sign < 0 ? plan.length : 1;
  __syncthreads();
#pragma unroll 1
  for (unsigned round = 0; round < plan.rounds; ++round) {
    const unsigned radix = plan.radices >> 8 * (sign < 0 ? round : plan.rounds - 1 - round) & 0xff;
    if (sign < 0) span /= radix;
    [&]<std::size_t... i>(std::index_sequence<i...>) {
      ((radix == radix_at<i> ? do_round<sign, radix_at<i>>(plan, share, span) : void()), ...);
    }(std::make_index_sequence<radices.size()>{});
    if (sign > 0) span *= radix;
    __syncthreads();
  }
}

}  // namespace hmc::pruned::general

// The examples' operations with the mistakes that kernels really have. One call computes one row or
// element, on the host or in a GPU thread alike.
#pragma once

#include <cmath>
#include <cstdint>

#include "gpuharness/launch.hpp"
#include "tests/support/ten_bits.hpp"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace planted {

#ifdef __CUDACC__
template <class T>
using Element = gh::Native<T>;
#else
template <class T>
using Element = T;
#endif

enum class Fault : std::uint8_t {
  none,
  unshifted,
  one_pass,
  wrong_epsilon,
  half_accumulator,
  lost_tail,
  mask_off_by_one,
  missed_rescale,
  tf32
};

// The steps that a fault may change.
struct Steps {
  Fault fault;

  [[nodiscard]] GH_HOST_DEVICE float add(float sum, float term) const {
    if (fault != Fault::half_accumulator) return sum + term;
    return static_cast<float>(static_cast<Element<gh::Half>>(sum + term));
  }

  // In 32 lanes. That is more accurate than one loop, so a fault has less effect.
  template <class Term>
  [[nodiscard]] GH_HOST_DEVICE float warp_sum(std::size_t count, const Term& term) const {
    float total = 0;
    for (std::size_t lane = 0; lane < 32; ++lane) {
      float sum = 0;
      for (std::size_t i = lane; i < count; i += 32) sum = add(sum, term(i));
      total = add(total, sum);
    }
    return total;
  }

  [[nodiscard]] GH_HOST_DEVICE float multiply(float a, float b) const {
    return fault == Fault::tf32 ? test::with_ten_bits(a) * test::with_ten_bits(b) : a * b;
  }

  [[nodiscard]] GH_HOST_DEVICE std::size_t end(std::size_t count) const {
    return fault == Fault::lost_tail ? count - 1 : count;
  }

  [[nodiscard]] GH_HOST_DEVICE float rescale(float top, float new_top) const {
    return fault == Fault::missed_rescale ? 1 : expf(top - new_top);
  }
};

template <class E>
struct Softmax : Steps {
  const E* x;
  E* y;
  std::size_t n;

  GH_HOST_DEVICE void operator()(std::size_t row) const {
    float top = -INFINITY;
    float total = 0;
    for (std::size_t i = row * n; i < row * n + end(n); ++i) {
      const float item = x[i];
      const float new_top = fault == Fault::unshifted ? 0 : fmaxf(top, item);
      total = add(total * rescale(top, new_top), expf(item - new_top));
      top = new_top;
    }
    for (std::size_t i = row * n; i < (row + 1) * n; ++i)
      y[i] = static_cast<E>(expf(static_cast<float>(x[i]) - top) / total);
  }
};

template <class E>
struct LayerNorm : Steps {
  const E *x, *weight, *bias;
  E* y;
  std::size_t n;
  float epsilon;

  GH_HOST_DEVICE void operator()(std::size_t row) const {
    const auto item = [&](std::size_t i) { return static_cast<float>(x[row * n + i]); };
    const float mean = warp_sum(end(n), item) / static_cast<float>(n);
    const float centre = fault == Fault::one_pass ? 0 : mean;
    const float squares =
        warp_sum(n, [&](std::size_t i) { return (item(i) - centre) * (item(i) - centre); });
    const float variance = squares / static_cast<float>(n) - (mean - centre) * (mean - centre);
    const float deviation =
        sqrtf(variance + (fault == Fault::wrong_epsilon ? epsilon / 10 : epsilon));
    for (std::size_t i = 0; i < n; ++i) {
      y[row * n + i] = static_cast<E>((item(i) - mean) / deviation * static_cast<float>(weight[i]) +
                                      static_cast<float>(bias[i]));
    }
  }
};

template <class E>
struct Attention : Steps {
  static constexpr std::size_t d = 64;
  const E *q, *k, *v;
  E* out;
  std::size_t n;

  GH_HOST_DEVICE void operator()(std::size_t query) const {
    const bool sees_ahead = fault == Fault::mask_off_by_one && (query + 1) % n != 0;
    float top = -INFINITY;
    float total = 0;
    float sums[d] = {};  // NOLINT(modernize-avoid-c-arrays): for device code
    for (std::size_t key = query / n * n; key <= query + (sees_ahead ? 1 : 0); ++key) {
      float score = 0;
      for (std::size_t i = 0; i < d; ++i) score += multiply(q[query * d + i], k[key * d + i]) / 8;
      const float new_top = fmaxf(top, score);
      const float weight = expf(score - new_top);
      const float factor = rescale(top, new_top);
      total = total * expf(top - new_top) + weight;
      top = new_top;
      for (std::size_t i = 0; i < d; ++i)
        sums[i] = add(sums[i] * factor, multiply(weight, v[key * d + i]));
    }
    for (std::size_t i = 0; i < d; ++i) out[query * d + i] = static_cast<E>(sums[i] / total);
  }
};

template <class E>
struct Product : Steps {
  const E *a, *b;
  E* c;
  std::size_t n, k;

  GH_HOST_DEVICE void operator()(std::size_t i) const {
    float sum = 0;
    for (std::size_t j = 0; j < end(k); ++j)
      sum = add(sum, multiply(a[i / n * k + j], b[j * n + i % n]));
    c[i] = static_cast<E>(sum);
  }
};

}  // namespace planted

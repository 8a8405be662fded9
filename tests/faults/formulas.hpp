// Everyday formulas on the rows of a matrix, done rightly and wrongly, as a new user would write
// them. Each way is written once, and runs on both backends with a thread for each output row.
#pragma once

#include <cmath>
#include <cstdint>

#include "gpuharness/launch.hpp"
#include "gpuharness/problem.hpp"
#include "tests/support/ten_bits.hpp"

namespace faults {

enum class Formula : std::uint8_t { total, product, maximum, argmax, softmax, layer_norm, sinc };

enum class Way : std::uint8_t {
  right,
  right_backward,
  right_in_tiles,
  zeros,
  ten_bit_inputs,
  ten_bit_accumulator,
  loses_a_term,
  loses_a_tile,
  starts_at_zero,
  reads_past,
  takes_the_last_tie,
  unshifted,
  one_pass,
  wrong_epsilon,
  divides_by_zero
};

// For a product, y[i][j] is the dot product of row i of x and row j of w.
struct Rows {
  Rows(gh::Problem& p, Formula which)
      : formula{which},
        m{p.size("m", 1)},
        n{p.size("n", 1000)},
        items{which == Formula::product ? m * m : m},
        x{p.input<float>("x", {m, n})},
        w{p.input<float>("w", {which == Formula::product ? m : 0, n})},
        y{p.output<float>("y", which >= Formula::softmax ? m * n : items)} {}
  Formula formula;
  std::size_t m;
  std::size_t n;
  std::size_t items;
  gh::Input<float> x;
  gh::Input<float> w;
  gh::Output<float> y;
};

struct RowArrays {
  RowArrays(const Rows& op, const gh::Launch& on)
      : formula{op.formula}, m{op.m}, n{op.n}, x{on[op.x]}, w{on[op.w]}, y{on[op.y]} {}
  Formula formula;
  std::size_t m;
  std::size_t n;
  const float* x;
  const float* w;
  float* y;
};

using test::with_ten_bits;

// `w` may be null.
GH_HOST_DEVICE inline float sum_of(Way way, const float* x, const float* w, std::size_t n) {
  if (way == Way::zeros) return 0;
  if (way == Way::loses_a_term) n -= 1;
  if (way == Way::loses_a_tile) n = (n - 1) / 256 * 256;
  float sum = 0;
  float tiles = 0;
  for (std::size_t step = 0; step < n; ++step) {
    const std::size_t k = way == Way::right_backward ? n - 1 - step : step;
    const float factor = w == nullptr ? 1 : w[k];
    sum += way == Way::ten_bit_inputs ? with_ten_bits(x[k]) * with_ten_bits(factor) : x[k] * factor;
    if (way == Way::ten_bit_accumulator) sum = with_ten_bits(sum);
    if (way == Way::right_in_tiles && step % 256 == 255) {
      tiles += sum;
      sum = 0;
    }
  }
  return tiles + sum;
}

GH_HOST_DEVICE inline float maximum_of(Way way, const float* x, std::size_t n) {
  float top = way == Way::starts_at_zero ? 0 : x[0];
  for (std::size_t k = 0; k < n + (way == Way::reads_past ? 1 : 0); ++k) top = std::fmax(top, x[k]);
  return top;
}

GH_HOST_DEVICE inline float argmax_of(Way way, const float* x, std::size_t n) {
  std::size_t best = 0;
  for (std::size_t k = 1; k < n; ++k) {
    if (way == Way::takes_the_last_tie ? x[k] >= x[best] : x[k] > x[best]) best = k;
  }
  return static_cast<float>(best);
}

GH_HOST_DEVICE inline void softmax_of(Way way, const float* x, float* y, std::size_t n) {
  const float top = way == Way::unshifted ? 0 : maximum_of(way, x, n);
  float sum = 0;
  for (std::size_t k = 0; k < n; ++k) sum += y[k] = std::exp(x[k] - top);
  for (std::size_t k = 0; k < n; ++k) y[k] /= sum;
}

GH_HOST_DEVICE inline void layer_norm_of(Way way, const float* x, float* y, std::size_t n) {
  const auto count = static_cast<float>(n);
  const float mean = sum_of(Way::right, x, nullptr, n) / count;
  for (std::size_t k = 0; k < n; ++k) y[k] = x[k] - mean;
  const float variance = way == Way::one_pass ? sum_of(Way::right, x, x, n) / count - mean * mean
                                              : sum_of(Way::right, y, y, n) / count;
  const float epsilon = way == Way::wrong_epsilon ? 1e-6F : 1e-5F;
  for (std::size_t k = 0; k < n; ++k) y[k] /= std::sqrt(variance + epsilon);
}

GH_HOST_DEVICE inline void compute_item(Way way, const RowArrays& a, std::size_t i) {
  const float* x = a.x + i % a.m * a.n;
  switch (a.formula) {
    case Formula::total:
      a.y[i] = sum_of(way, x, nullptr, a.n);
      return;
    case Formula::product:
      a.y[i] = sum_of(way, a.x + i / a.m * a.n, a.w + i % a.m * a.n, a.n);
      return;
    case Formula::maximum:
      a.y[i] = maximum_of(way, x, a.n);
      return;
    case Formula::argmax:
      a.y[i] = argmax_of(way, x, a.n);
      return;
    case Formula::softmax:
      softmax_of(way, x, a.y + i * a.n, a.n);
      return;
    case Formula::layer_norm:
      layer_norm_of(way, x, a.y + i * a.n, a.n);
      return;
    case Formula::sinc:
      for (std::size_t k = 0; k < a.n; ++k)
        a.y[i * a.n + k] = x[k] == 0 && way == Way::right ? 1 : std::sin(x[k]) / x[k];
  }
}

void rows_on_gpu(Way way, const Rows& op, gh::Launch& on);
// A right total of one row, with an atomic addition for each item.
void total_by_atomics(const Rows& op, gh::Launch& on);

}  // namespace faults

#include "references/hmc/noise.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "gpuharness/parallel.hpp"

namespace references::hmc {
namespace {

// With the constants of Knuth's MMIX.
using Bits =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005, 1442695040888963407, 0>;

// In [-1, 1).
double signed_uniform(Bits& bits) {
  return static_cast<double>(static_cast<std::int64_t>(bits())) * 0x1p-63;
}

// Returns NaN if either list has a NaN.
double largest_difference(const Reals& a, const Reals& b, std::span<const double> scales) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(a[i] - b[i]) / (scales.empty() ? 1 : scales[i]);
    if (std::isnan(difference)) return difference;
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace

std::size_t transform_depth(const Grid& grid) { return 4 * std::bit_width(volume(grid.extents)); }

void Noise::add_rounding(std::span<double> values, double roundings) {
  if (kind_ == Rounding::arithmetic) perturb(values, 1, roundings * float_round_off);
}

void Noise::add_rounding_and_bias(std::span<double> values, double roundings) {
  if (kind_ != Rounding::arithmetic) return;
  Bits bits{drawn_++};
  const double error = roundings * float_round_off;
  perturb(values, 1 + error * signed_uniform(bits), error);
}

void Noise::add_eigenvalue_rounding(std::span<double> values, double roundings) {
  if (kind_ == Rounding::eigenvalues) perturb(values, 1, roundings * float_round_off);
}

void Noise::add_eigenvalue_line_error(std::span<double> values, const Extents& extents,
                                      std::size_t axis, double roundings) {
  if (kind_ != Rounding::eigenvalues) return;
  const std::size_t length = extents[axis];
  const std::size_t step = Extents{1, extents[0], extents[0] * extents[1]}[axis];
  gh::parallel_ranges(values.size() / length, 256, [&](std::size_t begin, std::size_t end) {
    Bits bits{drawn_ + begin};
    for (std::size_t line = begin; line < end; ++line) {
      double* first = &values[line / step * step * length + line % step];
      double squares = 0;
      for (std::size_t a = 0; a < length; ++a) squares += first[a * step] * first[a * step];
      const double error =
          roundings * float_round_off * std::sqrt(squares / static_cast<double>(length));
      for (std::size_t a = 0; a < length; ++a) first[a * step] += error * signed_uniform(bits);
    }
  });
  drawn_ += values.size();
}

void Noise::perturb(std::span<double> values, double gain, double relative) {
  gh::parallel_ranges(values.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
    Bits bits{drawn_ + begin};
    for (double& value : values.subspan(begin, end - begin)) {
      value *= gain + relative * signed_uniform(bits);
    }
  });
  drawn_ += values.size();
}

std::vector<Spread> spreads_of(const Computation& compute, std::size_t work) {
  Noise none;
  std::vector<Spread> spreads;
  for (Result& result : compute(none)) spreads.push_back({std::move(result)});

  const std::size_t reruns = std::clamp<std::size_t>((1 << 25) / work, 1, 4);
  for (std::size_t seed = 1; seed <= 2 * reruns; ++seed) {
    const bool is_arithmetic = seed % 2 == 1;
    Noise noise{is_arithmetic ? Rounding::arithmetic : Rounding::eigenvalues, seed};
    const std::vector<Result> results = compute(noise);
    for (std::size_t i = 0; i < results.size(); ++i) {
      Spread& spread = spreads[i];
      const auto scales = std::span{spread.scales}.first(is_arithmetic ? spread.scales.size() : 0);
      double& widest = is_arithmetic ? spread.arithmetic : spread.eigenvalues;
      widest = std::max(largest_difference(results[i].values, spread.values, scales), widest);
    }
  }
  return spreads;
}

}  // namespace references::hmc

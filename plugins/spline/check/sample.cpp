#include "plugins/spline/check/sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "gpuharness/error.hpp"

namespace spline {

std::vector<std::size_t> sample_of(const Ensemble& op, std::uint64_t seed) {
  std::vector<std::size_t> walkers(op.walkers);
  std::iota(walkers.begin(), walkers.end(), 0);
  if (op.checked == 0 || op.checked >= op.walkers) return walkers;
  std::swap(walkers[1], walkers.back());
  std::shuffle(walkers.begin() + 2, walkers.end(), std::mt19937_64{seed});
  walkers.resize(op.checked);
  std::ranges::sort(walkers);
  return walkers;
}

std::vector<std::size_t> declare_sample(const Ensemble& op, gh::Reference& ref,
                                        gh::Output<float> output, std::uint64_t seed) {
  require_in_range(ref[op.electrons], "electrons");
  std::vector<std::size_t> walkers = sample_of(op, seed);
  if (walkers.size() < op.walkers) ref.sampled(output);
  ref.derived(output);
  ref.metric("walkers_checked", static_cast<double>(walkers.size()));
  return walkers;
}

void require_in_range(std::span<const float> values, const char* input) {
  const auto bad = std::ranges::find_if_not(values, [](float x) { return std::abs(x) <= 1e9f; });
  if (bad == values.end()) return;
  throw gh::BadInput{
      fmt::format("element {} of the input \"{}\" is {}, but must be within 1e9 of 0",
                  bad - values.begin(), input, *bad)};
}

void require_distinct_positions(bool are_distinct) {
  if (are_distinct) return;
  throw gh::BadInput{
      "an electron lies exactly on another particle, where the gradient is undefined"};
}

std::vector<Point> points_of(std::span<const float> xyz, std::size_t first, std::size_t count) {
  std::vector<Point> points(count);
  for (std::size_t k = 0; k < count; ++k) {
    points[k] = point_of(load(xyz.data(), first + k).as<double>());
  }
  return points;
}

}  // namespace spline

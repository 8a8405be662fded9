#include "harness/stats/settling.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/stats/statistics.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t shortest_window = 5;  // its median ignores two stray samples

// A change counts if it passes all three of these.
constexpr double least_share = 0.02;
constexpr double least_change_s = 0.1e-6;
constexpr double least_standard_errors = 5;

// The standard deviation of the noise, from the differences between neighbours, which a step or a
// trend hardly changes. For normal noise, three quarters of them are below 1.63 deviations. The
// median would be zero for a timer that gives only two values.
double noise_of(std::span<const double> samples) {
  std::vector<double> jumps;
  for (std::size_t i = 1; i < samples.size(); ++i)
    jumps.push_back(std::abs(samples[i] - samples[i - 1]));
  std::ranges::sort(jumps);
  return jumps[(jumps.size() - 1) * 3 / 4] / 1.63;
}

// Short windows see a step near either end, and long ones see a small change in much noise.
bool is_steady(std::span<const double> samples) {
  if (samples.size() < shortest_window) return true;
  const double middle = median(samples);
  const double noise = noise_of(samples);
  const std::size_t longest = (samples.size() + 1) / 2;
  for (std::size_t window = std::min(shortest_window, longest); window <= longest; window *= 2) {
    const auto [low, high] =
        std::minmax({median(samples.first(window)), middle, median(samples.last(window))});
    // The standard error of a median is 1.25 times that of a mean.
    const double standard_error = 1.25 * noise * std::sqrt(2 / static_cast<double>(window));
    if (high - low >
        std::max({least_share * middle, least_change_s, least_standard_errors * standard_error}))
      return false;
  }
  return true;
}

}  // namespace

Settling::Settling(std::span<const double> samples)
    : first_level_{median(samples.first(std::min(shortest_window, (samples.size() + 1) / 2)))},
      last_level_{median(samples.last(std::min(shortest_window, (samples.size() + 1) / 2)))} {
  for (std::size_t tenths = 0; tenths <= 5 && !warm_up_; ++tenths) {
    const std::size_t first = samples.size() * tenths / 10;
    if (is_steady(samples.subspan(first))) warm_up_ = first;
  }
}

}  // namespace gpuharness

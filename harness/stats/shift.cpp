// A trimmed t test (Yuen and Dixon) on the logarithms of block medians.
//
// A rank test would not do. With six samples from each run its p-value is at least 1/924, however
// far apart they are, and a comparison of 10,000 cases needs a far smaller one.
#include "harness/stats/shift.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>
#include <vector>

#include "harness/stats/blocks.hpp"
#include "harness/stats/statistics.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t min_samples_to_compare = 5;
constexpr std::size_t max_blocks = 10;
constexpr double gross_margin = 0.1;
constexpr double shortest_s = 1e-12;  // keeps a logarithm finite

struct TrimmedMean {
  double mean;
  double kept;     // how many values are in it
  double squares;  // the winsorised values' squared deviations, summed
};

// Neighbouring samples are correlated by drift. The medians of consecutive blocks are closer to
// independent and normal, and their variance includes the drift.
TrimmedMean trimmed_log_mean(std::span<const double> samples) {
  std::vector<double> logs(std::min(samples.size(), max_blocks));
  for (std::size_t i = 0; i < logs.size(); ++i) {
    logs[i] = std::log(std::max(median(block_of(samples, i, logs.size())), shortest_s));
  }
  std::ranges::sort(logs);
  const auto mean_of = [](std::span<const double> values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  };
  const std::size_t cut = logs.size() / 5;
  const auto kept = std::span{logs}.subspan(cut, logs.size() - 2 * cut);
  for (double& value : logs) value = std::clamp(value, kept.front(), kept.back());
  const double centre = mean_of(logs);
  double squares = 0;
  for (const double value : logs) squares += (value - centre) * (value - centre);
  return {mean_of(kept), static_cast<double>(kept.size()), squares};
}

// A time that varies widely within a process also differs between processes, by more than a test on
// many samples suggests. So a shift counts only if the interquartile ranges do not overlap.
bool interquartile_ranges_overlap(std::span<const double> a, std::span<const double> b) {
  const auto quartiles = [](std::span<const double> samples) {
    std::vector<double> ordered{samples.begin(), samples.end()};
    std::ranges::sort(ordered);
    return std::pair{ordered[ordered.size() / 4], ordered[ordered.size() - 1 - ordered.size() / 4]};
  };
  const auto [a_low, a_high] = quartiles(a);
  const auto [b_low, b_high] = quartiles(b);
  return a_low <= b_high && b_low <= a_high;
}

}  // namespace

Shift judge_shift(std::span<const double> before, std::span<const double> after,
                  const ShiftRule& rule) {
  if (std::min(before.size(), after.size()) < min_samples_to_compare) return {};
  const double before_s = std::max(median(before), shortest_s);
  const double after_s = std::max(median(after), shortest_s);
  const TrimmedMean a = trimmed_log_mean(before);
  const TrimmedMean b = trimmed_log_mean(after);

  // Unchanged code has the same variance in both runs, so the variance is pooled. The error has a
  // lower bound, because a coarse timer can make all samples equal.
  const double degrees_of_freedom = a.kept + b.kept - 2;
  const double error = std::max(
      std::sqrt((a.squares + b.squares) / degrees_of_freedom * (1 / a.kept + 1 / b.kept)), 1e-9);
  const boost::math::students_t student{degrees_of_freedom};
  const double moved = after_s > before_s ? b.mean - a.mean : a.mean - b.mean;
  const double floor = std::log1p(rule.floor_s / std::min(before_s, after_s));
  const double p_value = cdf(complement(student, (moved - floor) / error));

  const double ratio = after_s / before_s;
  const double half_width_factor = std::exp(quantile(student, 0.975) * error);
  const std::array interval{ratio / half_width_factor, ratio * half_width_factor};
  const double margin = std::max(rule.threshold, rule.floor_s / before_s);

  // A gross shift counts regardless of the p-value and the interquartile ranges. In logarithms it
  // must be at least twice the interval's half-width, and the whole interval must lie well beyond
  // the margin.
  const double factor = std::max(ratio, 1 / ratio);
  const bool is_gross = factor >= half_width_factor * half_width_factor &&
                        factor / half_width_factor > 1 + margin + gross_margin;

  ShiftVerdict verdict = ShiftVerdict::too_noisy;
  if (interval[0] >= 1 - margin && interval[1] <= 1 + margin) {
    verdict = ShiftVerdict::same;
  } else if (std::abs(ratio - 1) > margin &&
             (is_gross ||
              (p_value <= rule.level && !interquartile_ranges_overlap(before, after)))) {
    verdict = ratio > 1 ? ShiftVerdict::slower : ShiftVerdict::faster;
  }
  return {verdict, interval, p_value};
}

}  // namespace gpuharness

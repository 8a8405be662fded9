// A trimmed t test (Yuen and Dixon) on the logarithms of block medians.
//
// A rank test cannot serve: six samples a side give no p-value below 1/924, however far apart they
// lie, and among 10,000 cases a p-value must be far smaller to count.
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

constexpr std::size_t fewest_to_judge = 5;
constexpr std::size_t most_blocks = 10;
constexpr double gross_margin = 0.1;
constexpr double shortest_s = 1e-12;  // keeps a logarithm finite

struct TrimmedMean {
  double mean;
  double kept;     // how many values are in it
  double squares;  // the winsorised values' squared deviations, summed
};

// Neighbouring samples drift together. Medians of consecutive blocks are nearer to independent and
// to normal, and their scatter includes the drift.
TrimmedMean trimmed_log_mean(std::span<const double> samples) {
  std::vector<double> logs(std::min(samples.size(), most_blocks));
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

// What scatters widely within a process also differs between processes, by more than many samples
// suggest. So a shift must also be larger than the scatter.
bool middle_halves_overlap(std::span<const double> a, std::span<const double> b) {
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
  if (std::min(before.size(), after.size()) < fewest_to_judge) return {};
  const double before_s = std::max(median(before), shortest_s);
  const double after_s = std::max(median(after), shortest_s);
  const TrimmedMean a = trimmed_log_mean(before);
  const TrimmedMean b = trimmed_log_mean(after);

  // Unchanged code scatters alike both times, so the variance is pooled. Samples that a coarse
  // timer makes equal have none.
  const double freedom = a.kept + b.kept - 2;
  const double error =
      std::max(std::sqrt((a.squares + b.squares) / freedom * (1 / a.kept + 1 / b.kept)), 1e-9);
  const boost::math::students_t student{freedom};
  const double moved = after_s > before_s ? b.mean - a.mean : a.mean - b.mean;
  const double floor = std::log1p(rule.floor_s / std::min(before_s, after_s));
  const double p_value = cdf(complement(student, (moved - floor) / error));

  const double ratio = after_s / before_s;
  const double reach = std::exp(quantile(student, 0.975) * error);
  const std::array interval{ratio / reach, ratio * reach};
  const double tolerance = std::max(rule.threshold, rule.floor_s / before_s);

  // A gross shift needs neither the shared level nor separate middle halves. It must be twice the
  // interval's reach, and the whole interval must lie far beyond the tolerance.
  const double factor = std::max(ratio, 1 / ratio);
  const bool is_gross = factor >= reach * reach && factor / reach > 1 + tolerance + gross_margin;

  ShiftVerdict verdict = ShiftVerdict::too_noisy;
  if (interval[0] >= 1 - tolerance && interval[1] <= 1 + tolerance) {
    verdict = ShiftVerdict::same;
  } else if (std::abs(ratio - 1) > tolerance &&
             (is_gross || (p_value <= rule.level && !middle_halves_overlap(before, after)))) {
    verdict = ratio > 1 ? ShiftVerdict::slower : ShiftVerdict::faster;
  }
  return {verdict, interval, p_value};
}

}  // namespace gpuharness

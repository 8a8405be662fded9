#include "harness/measure/stopping_rule.hpp"

#include <algorithm>
#include <cmath>

#include "harness/stats/settling.hpp"
#include "harness/stats/statistics.hpp"

namespace gpuharness {
namespace {

// Four times the budget, but at most five seconds more, which keeps a case clear of its timeout.
double budget_to_settle_s(double budget_s) { return std::min(4 * budget_s, budget_s + 5); }

}  // namespace

std::optional<StopReason> TimingRule::verdict(std::span<const double> samples,
                                              double elapsed_s) const {
  if (samples.size() < min_samples) return std::nullopt;
  const Settling settling{samples};
  const auto steady = samples.subspan(settling.warm_up());
  if (settling.has_settled() && steady.size() >= samples_to_trust) {
    const double middle = median(steady);
    const auto [low, high] = median_interval(steady);
    if (std::max(middle - low, high - middle) <= precision * middle) return StopReason::precision;
  }
  if (samples.size() >= most_samples) return StopReason::sample_limit;
  if (elapsed_s >= (settling.has_settled() ? budget_s : budget_to_settle_s(budget_s)))
    return StopReason::budget;
  return std::nullopt;
}

// At most doubles the count, since each look at the interval is another chance to stop by luck.
std::size_t TimingRule::next_batch(std::size_t taken, double elapsed_s) const {
  if (taken < min_samples) return min_samples - taken;
  const auto count = static_cast<double>(taken);
  const double end_s = elapsed_s < budget_s ? budget_s : budget_to_settle_s(budget_s);
  const double affordable = std::ceil((end_s - elapsed_s) * count / std::max(elapsed_s, 1e-9));
  return static_cast<std::size_t>(
      std::max(1.0, std::min({affordable, count, most_samples - count})));
}

}  // namespace gpuharness

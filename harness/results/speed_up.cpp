#include "harness/results/speed_up.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace gpuharness {
namespace {

// The case and its time, or null.
std::pair<const CaseResult*, double> baseline_of(std::span<const CaseResult* const> rivals) {
  const CaseResult* baseline = nullptr;
  std::tuple<bool, bool, double> best;
  for (const CaseResult* other : rivals) {
    if (!other->timing || !(other->vendor || other->baseline)) continue;
    const std::tuple rank{!other->vendor, !other->vendor && !other->knob_label.empty(),
                          other->timing->median_s};
    if (baseline == nullptr || rank < best) std::tie(baseline, best) = std::tie(other, rank);
  }
  return {baseline, std::get<double>(best)};
}

}  // namespace

std::vector<std::optional<SpeedUp>> speed_ups(const std::vector<const CaseResult*>& cases) {
  std::vector<std::optional<SpeedUp>> found;
  for (auto begin = cases.begin(); begin != cases.end();) {
    const auto end = std::find_if_not(begin + 1, cases.end(), [&](const CaseResult* other) {
      return other->shares_problem_with(**begin);
    });
    const auto [baseline, seconds] = baseline_of({begin, end});
    for (; begin != end; ++begin) {
      const auto& timing = (*begin)->timing;
      auto& speed_up = found.emplace_back();
      if (baseline && timing) speed_up = {baseline, seconds / timing->median_s};
    }
  }
  return found;
}

std::vector<std::optional<SpeedUp>> speed_ups(const Results& results) {
  std::vector<const CaseResult*> cases;
  cases.reserve(results.cases.size());
  for (const CaseResult& result : results.cases) cases.push_back(&result);
  return speed_ups(cases);
}

}  // namespace gpuharness

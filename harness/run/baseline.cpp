#include "harness/run/baseline.hpp"

#include <algorithm>
#include <map>

namespace gpuharness {
namespace {

// For a retry, gives each case four times the time budget and at least twice the samples, but no
// more than a quarter of its timeout.
void lengthen_timing(Supervisor& supervisor, const Results& results) {
  std::map<std::string_view, const Timing*> timings;
  for (const CaseResult& result : results.cases) {
    if (result.timing) timings[result.id] = &*result.timing;
  }
  const double longest_s = supervisor.options().timeout_s / 4;
  supervisor.retime([&](const std::string& id, TimingRule& rule) {
    const Timing* timing = timings[id];
    if (timing == nullptr) return;
    const double samples =
        std::min({2 * static_cast<double>(timing->samples_s.size()),
                  double{TimingRule::most_samples}, longest_s / timing->median_s});
    rule.min_samples = std::max(rule.min_samples, static_cast<std::size_t>(samples));
    rule.budget_s = std::max(rule.budget_s, std::min(4 * rule.budget_s, longest_s));
    rule.precision /= 2;
  });
}

}  // namespace

void check_baseline(const Results& baseline, const std::string& file,
                    const Supervisor& supervisor) {
  const bool has_timed_case = std::ranges::any_of(supervisor.selected(), [](const Selected& one) {
    return !one.skip_reason && one.planned->timing;
  });
  check_baseline(baseline, file, has_timed_case && !supervisor.options().check_only);
}

void hold_to_baseline(const Results& baseline, const CompareOptions& options,
                      Supervisor& supervisor, const Supervisor::Progress& progress,
                      Results& results) {
  constexpr int max_tries = 3;
  for (int tries = 1;; ++tries) {
    std::set<std::string> suspects;
    for (const CaseChange& change :
         results.comparison.emplace(compare(baseline, results, options)).cases) {
      if (change.verdict == Change::slower || change.verdict == Change::too_noisy)
        suspects.insert(change.id);
    }
    if (suspects.empty() || tries == max_tries || results.environment.interrupted) return;
    lengthen_timing(supervisor, results);
    supervisor.run_again(suspects, progress, results);
  }
}

}  // namespace gpuharness

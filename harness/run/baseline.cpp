#include "harness/run/baseline.hpp"

namespace gpuharness {

void hold_to_baseline(const Results& baseline, const CompareOptions& options,
                      Supervisor& supervisor, const Supervisor::Progress& progress,
                      Results& results) {
  constexpr int most_tries = 3;
  for (int tries = 1;; ++tries) {
    std::set<std::string> suspects;
    for (const CaseChange& change :
         results.comparison.emplace(compare(baseline, results, options)).cases) {
      const bool may_be_slower =
          change.verdict == Change::too_noisy && change.after_s > change.before_s;
      if (change.verdict == Change::slower || may_be_slower) suspects.insert(change.id);
    }
    if (suspects.empty() || tries == most_tries || results.environment.interrupted) return;
    supervisor.run_again(suspects, progress, results);
  }
}

}  // namespace gpuharness

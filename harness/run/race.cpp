#include "harness/run/race.hpp"

#include <algorithm>

namespace gpuharness {

std::vector<JobResult> race(const std::vector<Job>& jobs, Executor& executor,
                            const std::function<JobResult(const Job&)>& run_alone) {
  std::vector<JobResult> results;
  std::vector<Job> entrants;
  std::vector<std::size_t> places;
  for (const Job& job : jobs) {
    Job untimed = job;
    untimed.timing.reset();
    if (results.emplace_back(run_alone(untimed)).outcome.status != Status::passed) continue;
    entrants.push_back(job);
    places.push_back(results.size() - 1);
  }
  if (entrants.empty()) return results;

  const std::vector<JobResult> together = executor.run_together(entrants);
  const auto has_failed = [](const JobResult& it) { return it.outcome.is_failure(); };
  const bool is_culprit_unknown = entrants.size() > 1 && std::ranges::all_of(together, has_failed);
  bool is_explained = false;
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    // One that has no `memory` was never set up: there was no room beside the others.
    const Outcome& outcome = together[i].outcome;
    const bool is_settled = outcome.status != Status::skipped && outcome.memory;
    results[places[i]] = is_settled ? together[i] : run_alone(entrants[i]);
    is_explained = is_explained || has_failed(results[places[i]]);
  }
  for (std::size_t i = 0; i < entrants.size() && is_culprit_unknown && !is_explained; ++i) {
    results[places[i]] = together[i];
    results[places[i]].outcome.details = {
        "It was timed in turns with its rivals. Each passes alone."};
  }
  return results;
}

}  // namespace gpuharness

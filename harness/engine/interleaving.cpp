#include "harness/engine/interleaving.hpp"

#include <algorithm>

namespace gpuharness {

std::vector<JobResult> time_interleaved(const std::vector<Job>& jobs, Executor& executor,
                                        const RunAlone& run_alone) {
  if (jobs.empty()) return {};
  std::vector<JobResult> together = executor.run_together(jobs);
  std::vector<JobResult> results;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    // One without `memory` was never set up, for lack of room, or was lost with the worker.
    const Outcome& outcome = together[i].outcome;
    const bool is_settled = outcome.status != Status::skipped && outcome.memory;
    results.push_back(is_settled ? together[i] : run_alone(jobs[i]));
  }

  const auto has_failed = [](const JobResult& result) { return result.outcome.is_failure(); };
  if (!std::ranges::all_of(together, has_failed) || std::ranges::any_of(results, has_failed))
    return results;
  for (JobResult& lost : together)
    lost.outcome.details = {"It was timed in turns with its rivals. Each passes alone."};
  return together;
}

std::vector<JobResult> run_interleaved(const std::vector<Job>& jobs, Executor& executor,
                                       const RunAlone& run_alone) {
  std::vector<JobResult> results;
  std::vector<Job> entrants;
  for (const Job& job : jobs) {
    Job untimed = job;
    untimed.timing.reset();
    if (results.emplace_back(run_alone(untimed)).outcome.status == Status::passed)
      entrants.push_back(job);
  }
  const std::vector<JobResult> timed = time_interleaved(entrants, executor, run_alone);
  auto next = timed.begin();
  for (JobResult& result : results) {
    if (result.outcome.status == Status::passed) result = *next++;
  }
  return results;
}

}  // namespace gpuharness

#include "harness/tune/tuner.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <set>

#include "harness/common/errors.hpp"
#include "harness/engine/interleaving.hpp"
#include "harness/stats/shift.hpp"
#include "harness/tune/search.hpp"

namespace gpuharness {
namespace {

using KnobValues = std::vector<std::int64_t>;

// Returns the sorted values to search for each knob, including the case's own value.
std::vector<KnobValues> values_to_search(const Case& planned) {
  std::vector<KnobValues> all;
  for (std::size_t i = 0; i < planned.knobs.size(); ++i) {
    const Knob& knob = planned.variant->knobs[i];
    std::set values{planned.knobs[i].second};
    if (!planned.written_knobs.contains(knob.name))
      values.insert(knob.values.begin(), knob.values.end());
    all.emplace_back(values.begin(), values.end());
  }
  return all;
}

std::optional<double> seconds_of(const Outcome& outcome) {
  if (outcome.status != Status::passed || !outcome.timing) return std::nullopt;
  return outcome.timing->median_s;
}

// Ranks the settings of the last round. Those that are measurably faster than the default come
// first, then the default, which is the first result, and then the rest. Within each group the
// fastest comes first.
std::vector<std::size_t> rank_settings(const std::vector<JobResult>& results, bool has_default) {
  // The samples were interleaved in one process, so the floor is lower than between processes.
  const ShiftRule rule{0.02, 0.1e-6,
                       0.01 / static_cast<double>(std::max<std::size_t>(results.size(), 1))};
  const auto beats_default = [&](std::size_t i) {
    const auto& by_default = results.front().outcome.timing;
    const auto& own = results[i].outcome.timing;
    return has_default && by_default && own &&
           judge_shift(by_default->samples_s, own->samples_s, rule).verdict == ShiftVerdict::faster;
  };
  std::vector<std::size_t> ranking(results.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, {}, [&](std::size_t i) {
    return std::tuple{!beats_default(i), !has_default || i != 0, seconds_of(results[i].outcome)};
  });
  return ranking;
}

}  // namespace

bool is_tunable(const Case& planned) {
  return std::ranges::any_of(values_to_search(planned),
                             [](const KnobValues& values) { return values.size() > 1; });
}

Tuning tune_case(const Case& planned, Supervisor& supervisor, double budget_s) {
  const Job job = supervisor.job_of(planned);
  const std::vector<KnobValues> values = values_to_search(planned);
  const auto job_at = [&](const GridPoint& point, TimingRule rule) {
    Job made = job;
    for (std::size_t i = 0; i < point.size(); ++i) made.knobs[i].second = values[i][point[i]];
    rule.cold_only = true;
    made.timing = rule;
    return made;
  };
  const auto run = [&](const Job& one) {
    JobResult result = supervisor.executor().run(one);
    if (result.is_bad_input && one.knobs == job.knobs) throw BadInput{result.outcome.reason};
    return result;
  };

  Tuning tuning{&planned, 1, {}, {}, {}};
  KnobSearch search;
  for (std::size_t i = 0; i < values.size(); ++i) {
    search.extents.push_back(values[i].size());
    search.start.push_back(std::ranges::find(values[i], planned.knobs[i].second) -
                           values[i].begin());
    tuning.grid_points *= values[i].size();
  }
  // The budget starts after the first candidate, whose time includes computing the reference.
  std::chrono::steady_clock::time_point begun;
  search.has_time = [&] {
    return std::chrono::steady_clock::now() - begun < std::chrono::duration<double>{budget_s};
  };
  search.measure = [&](const GridPoint& point) {
    const Job short_job = job_at(point, {.min_samples = TimingRule::fewest_samples, .budget_s = 0});
    tuning.tried.push_back({short_job.knobs, run(short_job).outcome});
    if (tuning.tried.size() == 1) begun = std::chrono::steady_clock::now();
    return seconds_of(tuning.tried.back().outcome);
  };
  const GridTimes times = search_knobs(search);
  tuning.by_default = tuning.tried.front();

  std::vector<GridPoint> last_round = finalists(times);
  std::erase(last_round, search.start);
  if (times.at(search.start)) last_round.insert(last_round.begin(), search.start);
  std::vector<Job> jobs;
  jobs.reserve(last_round.size());
  for (const GridPoint& point : last_round)
    jobs.push_back(job_at(point, planned.timing.value_or(TimingRule{})));
  const std::vector<JobResult> results = time_interleaved(jobs, supervisor.executor(), run);

  // The winner is the first that also passes the further checks.
  for (const std::size_t i : rank_settings(results, times.at(search.start).has_value())) {
    Candidate candidate{jobs[i].knobs, results[i].outcome};
    if (!tuning.winner && seconds_of(candidate.outcome))
      candidate.outcome = supervisor.check_fully(planned, jobs[i], results[i]);
    if (last_round[i] == search.start) tuning.by_default = candidate;
    if (!seconds_of(candidate.outcome)) {
      std::ranges::find(tuning.tried, candidate.knobs, &Candidate::knobs)->outcome =
          candidate.outcome;
    } else if (!tuning.winner) {
      tuning.winner = candidate;
    }
  }
  return tuning;
}

}  // namespace gpuharness

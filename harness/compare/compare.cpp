#include "harness/compare/compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "harness/common/errors.hpp"
#include "harness/compare/case_matcher.hpp"
#include "harness/compare/warnings.hpp"
#include "harness/results/timing_method.hpp"
#include "harness/stats/shift.hpp"

namespace gpuharness {
namespace {

// The chance that noise alone marks any case of a comparison as slower. It is divided equally among
// the cases (the Bonferroni correction).
constexpr double false_alarm_chance = 0.01;

constexpr double error_growth_factor = 2;
constexpr double error_growth_share = 0.05;  // a fraction of the tolerance

// A pointer is null if that run lacks the case or skipped it.
struct CasePair {
  const CaseResult* before;
  const CaseResult* after;

  [[nodiscard]] int timings() const {
    if (before == nullptr || after == nullptr) return 0;
    return static_cast<int>(before->timing.has_value()) +
           static_cast<int>(after->timing.has_value());
  }

  [[nodiscard]] bool has_comparable_times() const {
    return timings() == 2 && method_used(*before) == method_used(*after);
  }
};

Change change_of_status(const CasePair& pair) {
  const bool failed_before = pair.before != nullptr && pair.before->is_failure();
  if (!pair.after) return Change::vanished;
  if (pair.after->is_failure())
    return failed_before ? Change::still_failing : Change::newly_failing;
  if (!pair.before) return Change::added;
  return failed_before ? Change::fixed : Change::untimed;
}

// `level` is the largest p-value that counts.
CaseChange change_of(const CasePair& pair, double threshold, double level) {
  const auto [before, after] = pair;
  CaseChange change;
  change.id = (after ? after : before)->id;
  change.verdict = change_of_status(pair);
  if (before && before->timing) change.before_s = before->timing->median_s;
  if (after && after->timing) change.after_s = after->timing->median_s;
  if (before && before->accuracy) change.bound_used_before = before->accuracy->bound_used;
  if (after && after->accuracy) change.bound_used_after = after->accuracy->bound_used;
  if (!before || !after || change.verdict != Change::untimed) return change;

  if (const auto &was = change.bound_used_before, &is = change.bound_used_after; was && is) {
    change.less_accurate = *is >= std::max(error_growth_factor * *was, *was + error_growth_share);
  }
  if (pair.timings() == 2 && !pair.has_comparable_times()) {
    change.verdict = Change::other_method;
    change.before_s.reset();  // so that no report sets it beside the new time
  } else if (before->timing && after->timing) {
    const ShiftRule rule{threshold, process_floor_s(method_used(*after)), level};
    const Shift shift = judge_shift(before->timing->samples_s, after->timing->samples_s, rule);
    constexpr std::array verdicts{Change::too_noisy, Change::slower, Change::faster, Change::same};
    change.verdict = verdicts.at(static_cast<std::size_t>(shift.verdict));
    change.ratio_ci95 = shift.ratio_ci95;
    change.p_value = shift.p_value;
    change.before_samples_s = before->timing->samples_s;
  }
  return change;
}

// Adds a pair for each case that passed in the baseline and that the new run lacks. With --subset,
// such cases are counted as left out instead.
void pair_missing_cases(const Results& before, const Results& after, std::vector<CasePair>& pairs,
                        Changes& changes) {
  CaseMatcher current;
  std::unordered_map<std::string_view, const CaseResult*> by_id;
  for (const CaseResult& result : after.cases) {
    current.add(CaseKey{result}, by_id.size());
    by_id.emplace(result.id, &result);
  }
  std::set<std::string> new_defaults;
  for (const CaseResult& result : before.cases) {
    if (result.status != Status::passed) continue;
    const CaseKey key{result};
    if (current.find(key)) continue;
    const auto same_id = by_id.find(result.id);
    if (same_id != by_id.end()) {
      new_defaults.insert(fmt::format(
          "the defaults of {} changed ({}), so the same id is now a different problem. Write the "
          "old values in the config, or make a new baseline",
          result.op, fmt::join(changed_parameters(key, CaseKey{*same_id->second}), ", ")));
    }
    if (changes.subset && same_id == by_id.end()) {
      ++changes.left_out;
    } else {
      pairs.push_back({&result, nullptr});
    }
  }
  changes.warnings.insert(changes.warnings.end(), new_defaults.begin(), new_defaults.end());
}

// Also counts the cases in common and those left out.
std::vector<CasePair> pair_cases(const Results& before, const Results& after, Changes& changes) {
  CaseMatcher baseline;
  for (std::size_t i = 0; i < before.cases.size(); ++i) {
    if (before.cases[i].status != Status::skipped) baseline.add(CaseKey{before.cases[i]}, i);
  }
  std::vector<CasePair> pairs;
  for (const CaseResult& result : after.cases) {
    const auto found = baseline.find(CaseKey{result});
    const CaseResult* earlier = found ? &before.cases[*found] : nullptr;
    if (result.status != Status::skipped) {
      pairs.push_back({earlier, &result});
      if (earlier) ++changes.in_common;
    } else if (earlier && earlier->status == Status::passed) {
      pairs.push_back({earlier, nullptr});
    }
  }
  pair_missing_cases(before, after, pairs, changes);
  return pairs;
}

double smallest_floor_s(const Results& results) {
  double floor_s = process_floor_s(TimingMethod::clock);
  for (const CaseResult& result : results.cases)
    floor_s = std::min(floor_s, process_floor_s(method_used(result)));
  return floor_s;
}

void warn_of_methods(const std::vector<CasePair>& pairs, std::vector<std::string>& warnings) {
  std::map<std::pair<MethodUsed, MethodUsed>, std::size_t> counts;
  for (const CasePair& pair : pairs) {
    if (pair.timings() == 2 && !pair.has_comparable_times())
      ++counts[{method_used(*pair.before), method_used(*pair.after)}];
  }
  for (const auto& [methods, count] : counts) {
    warnings.push_back(fmt::format(
        "the baseline timed {} of the cases with {}, and this run with {}. Such times do not "
        "compare: make a new baseline",
        count, describe_method(methods.first), describe_method(methods.second)));
  }
}

}  // namespace

bool has_times(const Results& results) {
  return std::ranges::any_of(results.cases,
                             [](const CaseResult& result) { return result.timing.has_value(); });
}

void check_baseline(const Results& baseline, const std::string& file, bool run_is_timed) {
  if (baseline.environment.interrupted) {
    throw BadInput{file +
                   ": this baseline was interrupted, so it lacks cases. Let its run finish, and "
                   "give those results."};
  }
  // Version 1 does not record the flag. A baseline whose timed cases all failed is still of use.
  const Summary counts = baseline.summary();
  const bool timed_nothing =
      !has_times(baseline) && counts.passed > 0 && counts.failed + counts.inconclusive == 0;
  if (run_is_timed && (baseline.environment.check_only || timed_nothing)) {
    throw BadInput{file +
                   ": this baseline holds no times, as after --check-only, so it cannot guard a "
                   "timed run. Make it again with timing."};
  }
}

Changes compare(const Results& before, const Results& after, const CompareOptions& options) {
  const Environment& then = before.environment;
  Changes changes;
  changes.baseline = {then.commit, then.dirty, then.started, {}, then.revision};
  if (const DeviceInfo* gpu = then.device(BackendKind::cuda)) changes.baseline.gpu = gpu->name;
  changes.threshold = options.threshold;
  changes.floor_s = smallest_floor_s(after);
  changes.subset = options.subset;
  changes.warnings = warnings_about(then, after.environment);

  const std::vector<CasePair> pairs = pair_cases(before, after, changes);
  warn_of_methods(pairs, changes.warnings);
  const auto tests =
      static_cast<double>(std::ranges::count_if(pairs, &CasePair::has_comparable_times));
  const double level = false_alarm_chance / std::max(tests, 1.0);
  std::size_t timed_once = 0;
  for (const CasePair& pair : pairs) {
    changes.cases.push_back(change_of(pair, options.threshold, level));
    if (changes.cases.back().verdict == Change::untimed && pair.timings() == 1) ++timed_once;
  }
  if (timed_once > 0) {
    changes.warnings.push_back(fmt::format(
        "only one of the runs timed {} of the cases, so their speed is not guarded", timed_once));
  }
  return changes;
}

}  // namespace gpuharness

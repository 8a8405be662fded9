#include "harness/compare/compare.hpp"

#include <fmt/format.h>

#include <string_view>
#include <unordered_map>

#include "harness/compare/shift.hpp"
#include "harness/compare/warnings.hpp"

namespace gpuharness {
namespace {

// Twice the largest offset seen between two processes that time one kernel on an H100.
constexpr double process_floor_s = 0.5e-6;

// The chance that noise alone makes any case of a comparison slower. The cases share it equally.
constexpr double false_alarm_chance = 0.01;

constexpr double error_growth_factor = 2;
constexpr double error_growth_share = 0.05;  // of the allowance

// Either is null where that run lacks the case or skipped it.
struct CasePair {
  const CaseResult* before;
  const CaseResult* after;

  [[nodiscard]] int timings() const {
    if (before == nullptr || after == nullptr) return 0;
    return static_cast<int>(before->timing.has_value()) +
           static_cast<int>(after->timing.has_value());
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

CaseChange change_of(const CasePair& pair, const ShiftRule& rule) {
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
  if (before->timing && after->timing) {
    const Shift shift = judge_shift(before->timing->samples_s, after->timing->samples_s, rule);
    change.verdict = shift.verdict;
    change.ratio_ci95 = shift.ratio_ci95;
    change.p_value = shift.p_value;
    change.before_samples_s = before->timing->samples_s;
  }
  return change;
}

// Also counts the cases in common and those left out.
std::vector<CasePair> pair_cases(const Results& before, const Results& after, Changes& changes) {
  std::unordered_map<std::string_view, const CaseResult*> unpaired;
  for (const CaseResult& result : before.cases) {
    if (result.status != Status::skipped) unpaired.emplace(result.id, &result);
  }
  std::vector<CasePair> pairs;
  for (const CaseResult& result : after.cases) {
    const auto found = unpaired.extract(result.id);
    const CaseResult* earlier = found.empty() ? nullptr : found.mapped();
    if (result.status != Status::skipped) {
      pairs.push_back({earlier, &result});
      if (earlier) ++changes.in_common;
    } else if (earlier && earlier->status == Status::passed) {
      pairs.push_back({earlier, nullptr});
    }
  }
  for (const CaseResult& result : before.cases) {
    if (result.status != Status::passed || !unpaired.contains(result.id)) continue;
    if (changes.subset) {
      ++changes.left_out;
    } else {
      pairs.push_back({&result, nullptr});
    }
  }
  return pairs;
}

}  // namespace

Changes compare(const Results& before, const Results& after, const CompareOptions& options) {
  const Environment& then = before.environment;
  Changes changes;
  changes.baseline = {then.commit, then.dirty, then.started, {}};
  if (const DeviceInfo* gpu = then.device(BackendKind::cuda)) changes.baseline.gpu = gpu->name;
  changes.threshold = options.threshold;
  changes.floor_s = process_floor_s;
  changes.subset = options.subset;
  changes.warnings = warnings_about(then, after.environment);

  const std::vector<CasePair> pairs = pair_cases(before, after, changes);
  const auto tests = static_cast<double>(std::ranges::count(pairs, 2, &CasePair::timings));
  const ShiftRule rule{options.threshold, process_floor_s,
                       false_alarm_chance / std::max(tests, 1.0)};
  std::size_t timed_once = 0;
  for (const CasePair& pair : pairs) {
    changes.cases.push_back(change_of(pair, rule));
    if (changes.cases.back().verdict == Change::untimed && pair.timings() == 1) ++timed_once;
  }
  if (timed_once > 0) {
    changes.warnings.push_back(fmt::format(
        "only one of the runs timed {} of the cases, so their speed is not guarded", timed_once));
  }
  return changes;
}

}  // namespace gpuharness

#include "harness/report/digest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_map>

#include "harness/common/text.hpp"
#include "harness/report/wording.hpp"
#include "harness/results/disturbances.hpp"

namespace gpuharness {
namespace {

class FailureList {
 public:
  // A case's further reasons become details of its first.
  void add(GateFailure failure) {
    const auto [found, is_new] = places_.try_emplace(failure.id, failures_.size());
    if (is_new) {
      failures_.push_back(std::move(failure));
      return;
    }
    std::vector<std::string>& details = failures_[found->second].details;
    details.push_back(failure.message);
    details.insert(details.end(), failure.details.begin(), failure.details.end());
  }

  std::vector<GateFailure> take() { return std::move(failures_); }

 private:
  std::vector<GateFailure> failures_;
  std::unordered_map<std::string, std::size_t> places_;
};

std::string regression_of(const CaseChange& change) {
  if (change.verdict == Change::newly_failing) return "it did not fail in the baseline";
  if (change.verdict == Change::vanished) return "it passed in the baseline, and did not run now";
  if (change.verdict == Change::other_method)
    return "the baseline timed it by another method, so its speed is not guarded: make a new "
           "baseline";
  return fmt::format("{} against {} in the baseline: {}",
                     format_seconds(change.after_s.value_or(0)),
                     format_seconds(change.before_s.value_or(0)), time_change(change));
}

}  // namespace

std::vector<GateFailure> gate_failures(const Results& results) {
  FailureList list;
  const auto fail_run = [&](const char* kind, const char* message) {
    list.add({whole_run, kind, message, {}, {}});
  };
  const Summary summary = results.summary();
  if (results.environment.interrupted) fail_run("interrupted", "the run was interrupted");
  if (summary.passed + summary.failed + summary.inconclusive == 0)
    fail_run("nothing ran", "no case could run");
  if (results.comparison && results.comparison->in_common == 0) {
    fail_run("nothing compared", "the run has no case in common with the baseline");
  }
  for (const CaseResult& result : results.cases) {
    if (result.is_failure())
      list.add({result.id, word_of(result.status), result.reason, result.details, result.again});
  }
  for (const RequirementResult& requirement : results.requirements) {
    if (requirement.status != Verdict::missed) continue;
    list.add({requirement.id,
              "missed requirement",
              requirement.reason,
              {"required at " + requirement.place},
              {}});
  }
  if (results.comparison) {
    for (const CaseChange* change : ranked_changes(*results.comparison, false)) {
      if (change->fails())
        list.add({change->id, spoken(change->verdict), regression_of(*change), {}, {}});
    }
  }
  return list.take();
}

std::string count_cases(const Summary& summary) {
  std::string counts = fmt::format("{} passed, {} failed, {} skipped", summary.passed,
                                   summary.failed, summary.skipped);
  if (summary.inconclusive > 0) counts += fmt::format(", {} inconclusive", summary.inconclusive);
  if (summary.requirements_met + summary.requirements_missed > 0) {
    counts += fmt::format("; requirements: {} met, {} missed", summary.requirements_met,
                          summary.requirements_missed);
  }
  return counts;
}

std::vector<std::string> run_facts(const Environment& environment) {
  std::vector<std::string> facts;
  facts.reserve(environment.devices.size());
  for (const DeviceInfo& device : environment.devices) facts.push_back(device.name);
  if (environment.revision) facts.push_back("revision " + revision_name(*environment.revision));
  facts.insert(facts.end(), {commit_name(environment.commit, environment.dirty),
                             fmt::format("seed {}", environment.seed), environment.started,
                             fmt::format("{:.1f} s", environment.wall_s)});
  return facts;
}

std::vector<std::string> defences_not_run(const Results& results) {
  Named<Named<std::size_t>> counts;  // by reason, then by defence
  for (const CaseResult& result : results.cases) {
    for (const auto& [defence, reason] : result.defences_not_run)
      ++entry(entry(counts, reason), defence);
  }
  std::vector<std::string> lines;
  for (const auto& [reason, defences] : counts) {
    std::vector<std::string> names;
    for (const auto& [defence, count] : defences)
      names.push_back(fmt::format("{} ({})", defence, count));
    lines.push_back(fmt::format("did not run {}: {}", fmt::join(names, ", "), reason));
  }
  return lines;
}

std::vector<std::string> checks_without_reference(const Results& results) {
  Named<std::size_t> counts;
  for (const CaseResult& result : results.cases) {
    if (result.expected_from && result.status != Status::skipped)
      ++entry(counts, *result.expected_from);
  }
  std::vector<std::string> lines;
  for (const auto& [source, count] : counts)
    lines.push_back(
        fmt::format("{} ({} case{})", without_reference(source), count, count == 1 ? "" : "s"));
  return lines;
}

std::vector<std::string> run_warnings(const Results& results) {
  const Environment& environment = results.environment;
  std::vector<std::string> warnings =
      results.comparison ? results.comparison->warnings : disturbances(environment, "this run");
  if (environment.no_gpu_reason) {
    warnings.push_back("no GPU, so no cuda variant was checked: " + *environment.no_gpu_reason);
  }
  for (const std::string& line : defences_not_run(results)) warnings.push_back(line);
  for (const std::string& line : checks_without_reference(results)) warnings.push_back(line);
  return warnings;
}

}  // namespace gpuharness

#include "harness/engine/further_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/common/profiler.hpp"
#include "harness/engine/defence_names.hpp"

namespace gpuharness {
namespace {

Job further_job(const CaseInProgress& current, Task task) {
  Job job = current.job;
  job.task = task;
  job.timing.reset();
  job.dump_folder.reset();
  job.capture = false;
  return job;
}

// A dump shows the launch that failed, so that job runs once more.
void fail_as(CaseInProgress& current, Job job, const Outcome& failure, const std::string& when,
             Executor& executor) {
  Outcome& outcome = current.result.outcome;
  revoke(outcome, failure.status, when + failure.reason, failure.details);
  if (failure.accuracy) outcome.accuracy = failure.accuracy;
  outcome.wrong_elements = failure.wrong_elements;
  job.dump_folder = current.job.dump_folder;
  if (job.dump_folder) executor.run(job);
}

// The first of these jobs also has the decoy launch, so it runs even where there are no guard
// pages.
void check_against_guard_pages(CaseInProgress& current, Executor& executor) {
  Outcome& outcome = current.result.outcome;
  for (const Placement placement : current.scope.guard_pages) {
    const bool is_first = placement == current.scope.guard_pages.front();
    Job job = further_job(current, is_first ? Task::after_decoy : Task::one_launch);
    job.placement = placement;
    job.passed_digests = current.result.passed_digests;
    JobResult ran = executor.run(job);
    if (ran.outcome.status == Status::skipped && is_first) {
      entry(outcome.defences_not_run, defence::guard_pages) = ran.outcome.reason;
      job.placement = current.job.placement;
      ran = executor.run(job);
    }

    if (ran.made_stray_access) {
      const char* side = placement == Placement::start_fenced ? "before the start" : "past the end";
      fail_as(current, job, ran.outcome,
              fmt::format("with unmapped pages {} of its buffers, a read or write strayed: ", side),
              executor);
    } else if (ran.outcome.is_failure() && placement != Placement::end_exact) {
      // With end_exact the buffers are not aligned as promised, so only a stray access counts.
      fail_as(current, job, ran.outcome, "", executor);
    }
    if (!current.has_passed()) return;
    if (!is_first || ran.outcome.status != Status::passed) continue;
    current.result.ignored_the_decoy = ran.ignored_the_decoy;
    add_defence(outcome, defence::decoy_launch);
    if (job.placement != placement) return;
    add_defence(outcome, defence::guard_pages);
  }
}

// Other data gave the same outputs. That may be right, so the reference decides.
void check_decoy_data(CaseInProgress& current, Executor& executor) {
  Job job = further_job(current, Task::one_launch);
  job.draw = Draw::decoy;
  const JobResult ran = executor.run(job);
  if (ran.outcome.is_failure() && ran.was_prepared) {
    fail_as(current, job, ran.outcome,
            "its outputs did not change when new data came into its buffers: ", executor);
  }
}

// Null if there is none.
const std::string* output_with(const JobResult& result, ZeroCheck zero_check) {
  const auto found =
      std::ranges::find(result.zero_check, zero_check, &Named<ZeroCheck>::value_type::second);
  return found == result.zero_check.end() ? nullptr : &found->first;
}

std::optional<std::string> why_no_input_sets(const JobResult& result) {
  if (!result.has_input_sets) return "the operation has no real input that follows the sets";
  const bool needs_them = output_with(result, ZeroCheck::zeros_pass) != nullptr ||
                          output_with(result, ZeroCheck::all_undecided) != nullptr;
  if (attached_profiler() && !needs_them) return under_a_profiler;
  return std::nullopt;
}

// `why_not` is set once the inputs or the reference have shown that the set does not apply.
void check_on_set(CaseInProgress& current, InputSet set, std::optional<std::string>& why_not,
                  Executor& executor) {
  Outcome& outcome = current.result.outcome;
  const std::string name = word_of(set);
  if (const auto reason = why_not ? why_not : why_no_input_sets(current.result)) {
    entry(outcome.input_sets_not_run, name) = *reason;
    return;
  }

  Job job = further_job(current, Task::one_launch);
  job.input_set = set;
  const JobResult ran = executor.run(job);
  if (std::ranges::count(ran.outcome.cached, name) != 0) outcome.cached.push_back(name);
  if (!ran.was_prepared) why_not = ran.outcome.reason;
  if (why_not || ran.is_bad_input || ran.outcome.status == Status::skipped) {
    entry(outcome.input_sets_not_run, name) = ran.outcome.reason;
    return;
  }
  if (ran.outcome.is_failure()) {
    fail_as(current, job, ran.outcome, fmt::format(R"(on the input set "{}", )", name), executor);
    outcome.details.push_back(
        fmt::format("If the operation is not meant for such inputs, give their range, as in {}.",
                    current.result.is_python
                        ? "values=gh.uniform(-1, 1), or list the input_sets"
                        : "{.values = gh::uniform(-1, 1)}, or list the input_sets in the config"));
    return;
  }
  outcome.input_sets.push_back(name);
  for (const auto& [output, zero_check] : ran.zero_check) {
    ZeroCheck& best = entry(current.result.zero_check, output);
    if (zero_check == ZeroCheck::zeros_fail || best == ZeroCheck::all_undecided) best = zero_check;
  }
  if (outcome.audit && ran.outcome.audit) outcome.audit->include(*ran.outcome.audit);
}

void decide_whether_conclusive(JobResult& result) {
  if (const auto& unfilled = result.unfilled_inputs; !unfilled.empty()) {
    const bool is_one = unfilled.size() == 1;
    revoke(
        result.outcome, Status::inconclusive,
        fmt::format(
            R"(the input{} "{}" {} all zero and never filled by the generator, so a wrong kernel would pass)",
            is_one ? "" : "s", fmt::join(unfilled, R"(", ")"), is_one ? "is" : "are"),
        {"Fill it in the generator, or give it .values. If it is meant to be zero, say so with "
         "{.values = gh::uniform(0, 0)}."});
    return;
  }
  if (const std::string* undecided = output_with(result, ZeroCheck::all_undecided)) {
    revoke(
        result.outcome, Status::inconclusive,
        fmt::format(R"(every answer of the output "{}" is undecided, so any answers would pass)",
                    *undecided),
        {fmt::format("Use more inputs, or ones whose answers are clear. A {} is undecided where "
                     "its error is not small beside a divisor or a function's argument, and after "
                     "a comparison that rounding could turn either way.",
                     result.is_python ? "tracked value" : "gh::Tracked")});
    return;
  }
  const std::string* blind = output_with(result, ZeroCheck::zeros_pass);
  if (blind == nullptr) return;
  revoke(
      result.outcome, Status::inconclusive,
      fmt::format(
          R"(zeros would pass for the output "{}", though its answer is not zero: the tolerance is larger than the answer)",
          *blind),
      {
          result.outcome.input_sets.empty()
              ? "Let the input sets run (see input_sets_not_run in "
                "results.json), or tighten the tolerance."
              : "No input set could tell either. Tighten the tolerance, "
                "or widen the ranges of the inputs.",
      });
  if (result.is_python) return;
  result.outcome.details.emplace_back(
      "For a long sum, use expect_total or expect_dot, and give its .depth if you know it.");
}

}  // namespace

void revoke(Outcome& outcome, Status status, std::string reason, std::vector<std::string> details) {
  outcome.status = status;
  outcome.reason = std::move(reason);
  outcome.details = std::move(details);
  outcome.timing.reset();
}

void check_further(std::span<CaseInProgress> cases, Executor& executor) {
  const auto each_passed = [&](const auto& check) {
    for (CaseInProgress& current : cases) {
      if (current.has_passed()) check(current);
    }
  };
  each_passed([&](CaseInProgress& current) {
    if (attached_profiler()) {
      for (const char* name : {defence::decoy_launch, defence::guard_pages})
        entry(current.result.outcome.defences_not_run, name) = under_a_profiler;
    } else if (!current.job.audit) {
      check_against_guard_pages(current, executor);
    }
  });
  each_passed([&](CaseInProgress& current) {
    if (current.result.ignored_the_decoy) check_decoy_data(current, executor);
  });

  std::set<InputSet> sets;
  for (const CaseInProgress& current : cases)
    sets.insert(current.scope.input_sets.begin(), current.scope.input_sets.end());
  for (const InputSet set : sets) {
    std::optional<std::string> why_not;
    each_passed([&](CaseInProgress& current) {
      if (std::ranges::count(current.scope.input_sets, set) != 0)
        check_on_set(current, set, why_not, executor);
    });
  }
  each_passed([](CaseInProgress& current) { decide_whether_conclusive(current.result); });
}

}  // namespace gpuharness

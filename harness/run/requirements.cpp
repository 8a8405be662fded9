#include "harness/run/requirements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/common/text.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {
namespace {

// A measured value, or the reason why there is none. A missing value fails the requirement, unless
// it is excused.
struct Reading {
  std::optional<double> value;
  std::string why_not;
  bool is_excused = false;
};

Reading excused(std::string reason) { return {std::nullopt, std::move(reason), true}; }
Reading missing_value(std::string reason) { return {std::nullopt, std::move(reason), false}; }

// Reads from a run the figures that requirements ask for.
class RunFigures {
 public:
  RunFigures(const Plan& plan, const RunOptions& options, const Results& results)
      : plan_{plan},
        options_{options},
        environment_{results.environment},
        gpu_{environment_.device(BackendKind::cuda)},
        backend_{gpu_ == nullptr ? BackendKind::host : BackendKind::cuda} {
    for (const CaseResult& result : results.cases) by_id_.emplace(result.id, &result);
  }

  // Calls `figure` with the result of the requirement's case if that passed, and otherwise returns
  // the reason why there is no value.
  template <class Figure>
  [[nodiscard]] Reading read(const Demand& demand, bool needs_timing, const Figure& figure) const {
    if (auto reason = why_not_applicable(demand)) return excused(std::move(*reason));
    if (needs_timing && options_.check_only) return excused("--check-only times nothing");
    const Case& subject = plan_.cases[demand.subject];
    const CaseResult* result = result_of(subject);
    if (result == nullptr && is_in_another_shard(subject))
      return excused("another shard has the case");
    if (result == nullptr || result->status == Status::skipped) return explain_missing(subject);
    // These two statuses already fail the run, so the requirement need not.
    if (result->status == Status::inconclusive) return excused("the case was inconclusive");
    if (result->is_failure()) return excused("the case failed");
    if (needs_timing && !result->timing) return explain_missing(subject);
    return figure(*result);
  }

  // The speed-up over the fastest case of the variant that `speedup_over` names.
  [[nodiscard]] Reading speed_up(const Demand& demand, double seconds) const {
    std::optional<double> ratio;
    std::optional<Reading> absence;
    for (const std::size_t index : demand.rivals) {
      const Case& rival = plan_.cases[index];
      if (const CaseResult* result = result_of(rival); result != nullptr && result->timing) {
        const double own = result->timing->median_s / seconds;
        ratio = std::min(ratio.value_or(own), own);
      } else if (!absence || absence->is_excused) {
        absence = explain_missing(rival);
      }
    }
    return ratio ? Reading{ratio, "", false} : absence.value_or(Reading{});
  }

 private:
  [[nodiscard]] const CaseResult* result_of(const Case& planned) const {
    const auto found = by_id_.find(planned.id);
    return found == by_id_.end() ? nullptr : found->second;
  }

  // Why the requirement does not apply to this run, if it does not.
  [[nodiscard]] std::optional<std::string> why_not_applicable(const Demand& demand) const {
    const auto& model = demand.requirement.gpu;
    if (model && (gpu_ == nullptr || !glob_matches(*model, gpu_->name)))
      return fmt::format(R"(it is for a GPU named "{}")", *model);
    if (demand.when && *demand.when != backend_)
      return fmt::format(R"(the config says "when: {}")", name_of(*demand.when));
    const Case& subject = plan_.cases[demand.subject];
    if (demand.yields_to_gpu_variants && gpu_ != nullptr && !subject.named_on.contains(backend_))
      return "the entry's GPU variants run in place of its host variants";
    if (!matches_filters(subject, options_.filters)) return "--filter leaves the case out";
    return std::nullopt;
  }

  [[nodiscard]] bool is_in_another_shard(const Case& planned) const {
    return environment_.shard && !environment_.shard->replicate &&
           (planned.variant->backend == backend_ || !planned.named_on.empty());
  }

  // Explains why a case has no value, and decides whether that is excused.
  [[nodiscard]] Reading explain_missing(const Case& planned) const {
    if (!matches_filters(planned, options_.filters)) return excused("--filter leaves the case out");
    if (planned.variant->backend == BackendKind::cuda && gpu_ == nullptr)
      return excused("this run has no GPU");
    if (!planned.wanted_on.contains(backend_))
      return excused(
          fmt::format(R"(the config says "when: {}")", name_of(*planned.wanted_on.begin())));
    if (environment_.interrupted) return excused("the run was interrupted");
    if (options_.audit) return excused("an audit runs one variant of each problem");
    const std::string& name = planned.variant->name;
    const CaseResult* result = result_of(planned);
    if (result == nullptr) {
      return missing_value(fmt::format(
          R"({} is a host variant, which a run on a GPU leaves out. Name it in "variants", or )"
          R"(give the entry "when: host")",
          name));
    }
    if (result->status == Status::skipped)
      return missing_value(fmt::format("{} was skipped: {}", name, result->reason));
    return missing_value(name + (result->is_failure() ? " did not pass" : " was not timed"));
  }

  const Plan& plan_;
  const RunOptions& options_;
  const Environment& environment_;
  const DeviceInfo* gpu_;
  BackendKind backend_;
  std::map<std::string_view, const CaseResult*> by_id_;
};

void set_verdict(RequirementResult& result, const Reading& reading) {
  result.measured = reading.value;
  if (reading.is_excused) {
    result.reason = reading.why_not;
    return;
  }
  std::string cause = reading.why_not;
  if (const auto& value = reading.value) {
    const bool is_upper_bound = result.key.find("at_most") != std::string::npos;
    if (is_upper_bound ? *value <= result.wanted : *value >= result.wanted) {
      result.status = Verdict::met;
      return;
    }
    cause = fmt::format("measured {:.4g}, required {}", *value, result.wanted);
  }
  result.status = Verdict::missed;
  result.reason =
      fmt::format("missed {}{}: {}", result.key, result.over ? " " + *result.over : "", cause);
}

double median_of(const CaseResult& result) { return result.timing ? result.timing->median_s : 0; }

}  // namespace

std::vector<RequirementResult> evaluate_requirements(const Plan& plan, const RunOptions& options,
                                                     const Results& results) {
  const RunFigures figures{plan, options, results};
  std::vector<RequirementResult> all;
  for (const Demand& demand : plan.demands) {
    const Requirement& need = demand.requirement;
    const auto evaluate = [&](const char* key, std::optional<double> wanted, bool needs_timing,
                              const auto& figure,
                              const std::optional<std::string>& over = std::nullopt) {
      if (!wanted) return;
      all.push_back({demand.id, need.place, key, *wanted, over, {}, Verdict::not_evaluated, ""});
      set_verdict(all.back(), figures.read(demand, needs_timing, figure));
    };

    evaluate(
        "speedup_over", need.at_least, true,
        [&](const CaseResult& result) { return figures.speed_up(demand, median_of(result)); },
        need.speedup_over.value_or(SourceText{}).text);
    evaluate("fraction_at_least", need.fraction_at_least, true, [](const CaseResult& result) {
      return Reading{result.throughput.value_or(Throughput{}).fraction_of_limit, "", false};
    });
    evaluate("time_at_most_s", need.time_at_most_s, true,
             [](const CaseResult& result) { return Reading{median_of(result), "", false}; });
    evaluate("bound_used_at_most", need.bound_used_at_most, false, [](const CaseResult& result) {
      return Reading{result.accuracy.value_or(Accuracy{}).bound_used, "", false};
    });
  }
  return all;
}

}  // namespace gpuharness

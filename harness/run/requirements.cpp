#include "harness/run/requirements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

// A figure, or why there is none.
struct Reading {
  std::optional<double> value;
  std::string why_not;
};

using Cases = std::vector<CaseResult>;

Reading from_timing(const CaseResult& subject, double value) {
  if (!subject.timing) return {std::nullopt, "the case was not timed"};
  return {value, ""};
}

// Over the fastest case of that variant on the same problem. Such cases are adjacent.
Reading speed_up(const Cases& cases, Cases::const_iterator subject, const std::string& over) {
  const auto& own = subject->timing;
  if (!own) return from_timing(*subject, 0);
  const double seconds = own->median_s;
  auto other = subject;
  while (other != cases.begin() && std::prev(other)->shares_problem_with(*subject)) --other;
  Reading reading{std::nullopt, fmt::format("{} was not timed on the same problem", over)};
  for (; other != cases.end() && other->shares_problem_with(*subject); ++other) {
    const auto& timing = other->timing;
    if (other->variant != over || !timing) continue;
    const double ratio = timing->median_s / seconds;
    reading.value = std::min(reading.value.value_or(ratio), ratio);
  }
  return reading;
}

std::optional<std::string> obstacle(const Requirement& requirement, const CaseResult* subject,
                                    const Environment& environment) {
  if (subject == nullptr || subject->status == Status::skipped) return "the case did not run";
  if (subject->status == Status::inconclusive) return "the case was inconclusive";
  if (subject->is_failure()) return "the case failed";
  const DeviceInfo* gpu = environment.device(BackendKind::cuda);
  if (requirement.gpu && (gpu == nullptr || !glob_matches(*requirement.gpu, gpu->name))) {
    return fmt::format(R"(it is for a GPU named "{}")", *requirement.gpu);
  }
  return std::nullopt;
}

void settle(RequirementResult& result, const Reading& reading) {
  result.measured = reading.value;
  if (!reading.value) {
    result.reason = reading.why_not;
    return;
  }
  const bool is_ceiling = result.key.find("at_most") != std::string::npos;
  const bool is_met =
      is_ceiling ? *reading.value <= result.wanted : *reading.value >= result.wanted;
  result.status = is_met ? Verdict::met : Verdict::missed;
  if (is_met) return;
  result.reason = fmt::format("missed {}{}: measured {:.4g}, required {}", result.key,
                              result.over ? " " + *result.over : "", *reading.value, result.wanted);
}

}  // namespace

std::vector<RequirementResult> evaluate_requirements(const std::vector<Demand>& demands,
                                                     const Results& results) {
  const Cases& cases = results.cases;
  std::map<std::string_view, Cases::const_iterator> by_id;
  for (auto it = cases.begin(); it != cases.end(); ++it) by_id.emplace(it->id, it);

  std::vector<RequirementResult> all;
  for (const Demand& demand : demands) {
    const Requirement& need = demand.requirement;
    const auto found = by_id.find(demand.id);
    const CaseResult* subject = found == by_id.end() ? nullptr : &*found->second;
    const auto why_not = obstacle(need, subject, results.environment);
    const auto evaluate = [&](const char* key, std::optional<double> wanted, const auto& read,
                              const std::optional<std::string>& over = std::nullopt) {
      if (!wanted) return;
      all.push_back({demand.id, need.place, key, *wanted, over, {}, Verdict::not_evaluated, ""});
      settle(all.back(), why_not ? Reading{std::nullopt, *why_not} : read());
    };

    const std::string over = need.speedup_over.value_or(Written{}).text;
    evaluate(
        "speedup_over", need.at_least, [&] { return speed_up(cases, found->second, over); }, over);
    evaluate("fraction_at_least", need.fraction_at_least, [&] {
      return from_timing(*subject, subject->throughput.value_or(Throughput{}).fraction_of_limit);
    });
    evaluate("time_at_most_s", need.time_at_most_s,
             [&] { return from_timing(*subject, subject->timing.value_or(Timing{}).median_s); });
    evaluate("bound_used_at_most", need.bound_used_at_most,
             [&] { return Reading{subject->accuracy.value_or(Accuracy{}).bound_used, ""}; });
  }
  return all;
}

}  // namespace gpuharness

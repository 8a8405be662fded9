#include "harness/report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

std::optional<double> time_ratio(const CaseChange& change) {
  if (!change.before_s || !change.after_s) return std::nullopt;
  const double ratio = *change.after_s / *change.before_s;
  return std::isfinite(ratio) ? std::optional{ratio} : std::nullopt;
}

}  // namespace

std::string percent(double share) {
  if (share >= 100) return fmt::format("{:.2g}x", share);
  if (share > 0 && share < 0.001) return "<0.1%";
  return fmt::format("{:.1f}%", 100 * share);
}

std::string error_used(const Accuracy& accuracy) {
  return share_of_tolerance(accuracy) +
         (accuracy.checked < accuracy.total ? " (" + how_much_checked(accuracy) + ")" : "");
}

std::string how_much_checked(const Accuracy& accuracy) {
  return fmt::format("checked {} of {}", accuracy.checked, accuracy.total);
}

std::string share_of_tolerance(const Accuracy& accuracy) {
  if (accuracy.allowance == ToleranceKind::exact)
    return accuracy.bound_used == 0 ? "exact" : "inexact";
  if (!(accuracy.bound_used <= 1e300)) return "all";
  if (accuracy.allowance == ToleranceKind::chosen) return percent(accuracy.bound_used) + " chosen";
  return percent(accuracy.bound_used) +
         (accuracy.allowance == ToleranceKind::estimated ? " est." : "");
}

std::string without_reference(const std::string& expected_from) {
  return "no double-precision reference: checked against " + expected_from;
}

std::string limits_of_check(const CaseResult& result) {
  std::vector<std::string> parts;
  if (result.accuracy && result.accuracy->checked < result.accuracy->total)
    parts.push_back(how_much_checked(*result.accuracy));
  if (result.expected_from) parts.push_back(without_reference(*result.expected_from));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string limiting_rate(const Throughput& throughput) {
  if (throughput.limited_by == Bottleneck::arithmetic)
    return format_rate(throughput.flops_per_s, "FLOP/s");
  const double giga = throughput.bytes_per_s / 1e9;
  return fmt::format("{:.{}f} GB/s", giga, giga < 100 ? 1 : 0);
}

std::string share_of_limit(const Throughput& throughput) {
  if (!throughput.has_share_of_limit()) return "";
  return percent(throughput.fraction_of_limit) + (throughput.nominal ? " nom." : "");
}

std::string spoken(Change verdict) {
  std::string words = word_of(verdict);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string time_change(const CaseChange& change) {
  const auto ratio = time_ratio(change);
  return ratio ? fmt::format("{:+.1f}%", 100 * (*ratio - 1)) : "";
}

std::string error_change(const CaseChange& change) {
  if (!change.less_accurate) return "";
  return fmt::format("error used rose from {} to {}", percent(change.bound_used_before.value_or(0)),
                     percent(change.bound_used_after.value_or(0)));
}

std::string commit_name(const std::string& commit, bool dirty) {
  return fmt::format("commit {:.10}{}", commit, dirty ? " with changes" : "");
}

std::string revision_name(const Revision& revision) {
  const std::string& commit = revision.commit;
  const bool is_hash =
      commit.size() >= 40 && commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return (is_hash ? commit.substr(0, 10) : commit) + (revision.dirty ? " with changes" : "");
}

std::string count_changes(const Changes& changes) {
  std::vector<std::string> counts;
  if (changes.in_common == 0) counts.emplace_back("no case in common");
  for (std::size_t i = 0; i < words_of(Change{}).size(); ++i) {
    const auto verdict = static_cast<Change>(i);
    const std::size_t count = changes.count(verdict);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, spoken(verdict)));
  }
  if (const auto count = std::ranges::count_if(changes.cases, &CaseChange::less_accurate)) {
    counts.push_back(fmt::format("{} less accurate", count));
  }
  if (changes.left_out > 0) counts.push_back(fmt::format("{} left out", changes.left_out));
  return fmt::format("{}; threshold {:g}% or {:g} µs", fmt::join(counts, ", "),
                     100 * changes.threshold, 1e6 * changes.floor_s);
}

std::vector<const CaseChange*> ranked_changes(const Changes& changes, bool every_case) {
  std::vector<const CaseChange*> ranked;
  for (const CaseChange& change : changes.cases) {
    if (every_case || change.is_notable()) ranked.push_back(&change);
  }
  std::ranges::stable_sort(ranked, {}, [](const CaseChange* each) {
    const double moved = each->is_notable() ? std::abs(time_ratio(*each).value_or(1) - 1) : 0;
    return std::tuple{!each->fails(), !each->less_accurate, each->verdict, -moved};
  });
  return ranked;
}

}  // namespace gpuharness

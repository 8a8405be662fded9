#include <fmt/format.h>

#include "harness/common/text.hpp"
#include "harness/report/table.hpp"
#include "harness/report/wording.hpp"
#include "harness/report/writers.hpp"

namespace gpuharness {
namespace {

Style style_of(const CaseChange& change) {
  if (change.fails()) return Style::bad;
  if (change.verdict == Change::faster || change.verdict == Change::fixed) return Style::good;
  return change.is_notable() ? Style::bold : Style::plain;
}

Table table_of_changes(const std::vector<const CaseChange*>& changes) {
  const auto time = [](std::optional<double> seconds) {
    return seconds ? format_seconds(*seconds) : "";
  };
  Table table{{"case", "verdict", "before", "after", "change", "95% interval"}, 2};
  for (const CaseChange* change : changes) {
    std::string interval;
    if (const auto& ends = change->ratio_ci95) {
      interval =
          fmt::format("{:+.1f}% to {:+.1f}%", 100 * (ends->front() - 1), 100 * (ends->back() - 1));
    }
    table.add_row({{change->id},
                   {spoken(change->verdict), style_of(*change)},
                   {time(change->before_s)},
                   {time(change->after_s)},
                   {time_change(*change), style_of(*change)},
                   {interval, Style::dim}});
    if (change->less_accurate) table.add_note({error_change(*change)});
  }
  return table;
}

}  // namespace

void write_comparison(std::ostream& out, const Changes& changes, bool every_case, bool colour) {
  const auto line = [&](const std::string& text, Style style) {
    out << styled(text, style, colour) << '\n';
  };
  const BaselineRun& baseline = changes.baseline;
  line(fmt::format("against the baseline of {}, {}", baseline.started,
                   baseline.revision ? "revision " + revision_name(*baseline.revision)
                                     : commit_name(baseline.commit, baseline.dirty)),
       Style::bold);
  if (const auto listed = ranked_changes(changes, every_case); !listed.empty()) {
    table_of_changes(listed).write(out, colour);
  }
  for (const std::string& warning : changes.warnings) line("warning: " + warning, Style::bad);
  if (changes.count(Change::vanished) > 0 && !changes.subset) {
    line(
        "A vanished case passed in the baseline and did not run now. To compare part of a "
        "baseline, give --subset.",
        Style::plain);
  }
  std::string verdict = changes.fails() ? "failed" : "passed";
  Style style = changes.fails() ? Style::bad : Style::good;
  if (const std::size_t undecided = changes.count(Change::too_noisy); undecided > 0) {
    line(
        "A case that is too noisy is not guarded. Raise timing.budget_s for both runs, or the "
        "threshold.",
        Style::plain);
    verdict += fmt::format(", with {} of {} cases undecided", undecided, changes.in_common);
    if (!changes.fails()) style = Style::bold;
  }
  line(fmt::format("comparison {}: {}", verdict, count_changes(changes)), style);
}

}  // namespace gpuharness

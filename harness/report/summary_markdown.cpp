// A pull request's comment: the verdict, what failed, what changed, and the cases folded away.
#include <fmt/format.h>

#include "harness/common/text.hpp"
#include "harness/report/digest.hpp"
#include "harness/report/escapes.hpp"
#include "harness/report/wording.hpp"
#include "harness/report/writers.hpp"
#include "harness/results/speed_up.hpp"

namespace gpuharness {
namespace {

// GitHub refuses a comment of more than 65,536 characters. The page has five lists.
constexpr std::size_t list_bytes = 11'000;
constexpr std::size_t longest_quote = 400;

std::string quoted_code(std::string_view text) {
  if (text.size() <= longest_quote) return markdown_code(text);
  return markdown_code(text.substr(0, longest_quote)) + "…";
}

// Writes item(0), item(1), ... as far as there is room.
void write_capped(std::ostream& out, std::size_t count, std::size_t most, const auto& item) {
  std::size_t shown = 0;
  for (std::size_t bytes = 0; shown < std::min(count, most); ++shown) {
    const std::string text = item(shown);
    bytes += text.size();
    if (bytes > list_bytes) break;
    out << text;
  }
  if (shown < count) out << "\n… and " << count - shown << " more in report.html.\n";
  out << '\n';
}

std::string markdown_time(std::optional<double> seconds) {
  return seconds ? format_seconds(*seconds) : "";
}

void write_markdown_failures(std::ostream& out, const std::vector<GateFailure>& failures) {
  if (failures.empty()) return;
  out << "### Failures\n\n";
  write_capped(out, failures.size(), 20, [&](std::size_t i) {
    const GateFailure& failure = failures[i];
    std::string item = fmt::format("- **{}** {}\n  - {}\n", failure.kind, quoted_code(failure.id),
                                   quoted_code(failure.message));
    // Half a command would run other cases.
    if (failure.again && failure.again->size() <= 2 * longest_quote) {
      item += "  - again: " + markdown_code(*failure.again) + '\n';
    }
    return item;
  });
}

void write_markdown_changes(std::ostream& out, const Changes& changes) {
  out << fmt::format("### Against the baseline\n\n{}: {}.\n\n",
                     quoted_code(commit_name(changes.baseline.commit, changes.baseline.dirty)),
                     count_changes(changes));
  const std::vector<const CaseChange*> notable = ranked_changes(changes, false);
  if (notable.empty()) return;
  out << "| Case | Verdict | Before | After | Change |\n|---|---|--:|--:|--:|\n";
  write_capped(out, notable.size(), 30, [&](std::size_t i) {
    const CaseChange& change = *notable[i];
    std::string verdict =
        change.fails() ? "**" + spoken(change.verdict) + "**" : spoken(change.verdict);
    if (change.less_accurate) verdict += "; " + error_change(change);
    return fmt::format("| {} | {} | {} | {} | {} |\n", quoted_code(change.id), verdict,
                       markdown_time(change.before_s), markdown_time(change.after_s),
                       time_change(change));
  });
}

std::string markdown_row(const CaseResult& result, const std::optional<SpeedUp>& speed_up) {
  const auto& throughput = result.throughput;
  const bool has_work = throughput && throughput->fraction_of_limit > 0;
  return fmt::format(
      "| {} | {} | {} | {} | {} | {} |\n", quoted_code(result.id),
      result.accuracy ? error_used(*result.accuracy) : "",
      result.timing ? format_seconds(result.timing->median_s) : "",
      has_work ? limiting_rate(*throughput) : "", has_work ? share_of_limit(*throughput) : "",
      speed_up ? fmt::format("{:.2f}x {}", speed_up->ratio, quoted_code(speed_up->over->variant))
               : "");
}

void write_markdown_cases(std::ostream& out, const Results& results) {
  std::vector<const CaseResult*> passed;
  for (const CaseResult& result : results.cases) {
    if (result.status == Status::passed) passed.push_back(&result);
  }
  if (passed.empty()) return;
  const auto speeds = speed_ups(passed);
  out << "<details><summary>Cases with right results</summary>\n\n"
         "| Case | Error used | Time | Rate | Of limit | Speed-up |\n|---|--:|--:|--:|--:|--:|\n";
  write_capped(out, passed.size(), 100,
               [&](std::size_t i) { return markdown_row(*passed[i], speeds[i]); });
  out << "</details>\n";
}

}  // namespace

void write_markdown(std::ostream& out, const Results& results) {
  const std::vector<GateFailure> failures = gate_failures(results);
  out << fmt::format("## gpuharness: {}\n\n{}.\n\n", failures.empty() ? "passed" : "failed",
                     count_cases(results.summary()));
  const std::vector<std::string> facts = run_facts(results.environment);
  write_capped(out, facts.size(), 10,
               [&](std::size_t i) { return (i > 0 ? " · " : "") + quoted_code(facts[i]); });
  const std::vector<std::string> warnings = run_warnings(results);
  write_capped(out, warnings.size(), 10, [&](std::size_t i) {
    return "\n> **Warning:** " + quoted_code(warnings[i]) + '\n';
  });
  write_markdown_failures(out, failures);
  if (results.comparison) write_markdown_changes(out, *results.comparison);
  write_markdown_cases(out, results);
}

}  // namespace gpuharness

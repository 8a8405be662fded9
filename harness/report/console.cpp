#include <fmt/format.h>

#include "harness/common/text.hpp"
#include "harness/report/case_table.hpp"
#include "harness/report/device_text.hpp"
#include "harness/report/digest.hpp"
#include "harness/report/writers.hpp"

namespace gpuharness {
namespace {

struct Page {
  std::ostream& out;
  bool colour;

  void line(const std::string& text = "", Style style = Style::plain) const {
    out << styled(text, style, colour) << '\n';
  }
};

void write_tables(const Page& page, const Results& results) {
  Named<std::vector<const CaseResult*>> by_operation;
  for (const CaseResult& result : results.cases) {
    if (result.status != Status::skipped) entry(by_operation, result.op).push_back(&result);
  }
  for (const auto& [operation, cases] : by_operation) {
    page.line();
    page.line(operation, Style::bold);
    case_table(cases).write(page.out, page.colour);
  }
}

void write_failures(const Page& page, const Results& results) {
  for (const CaseResult& result : results.cases) {
    if (!result.is_failure()) continue;
    page.line();
    page.line(fmt::format("{}: {}", result.id, result.reason), Style::bad);
    for (const std::string& detail : result.details) page.line("  " + detail);
    if (const auto& again = result.again) page.line("  again: " + *again);
  }
  for (const RequirementResult& result : results.requirements) {
    if (result.status != Verdict::missed) continue;
    page.line();
    page.line(fmt::format("{}: {}", result.id, result.reason), Style::bad);
    page.line("  required at " + result.place);
  }
}

void write_summary(const Page& page, const Results& results) {
  Named<std::size_t> skipped;
  for (const CaseResult& result : results.cases) {
    if (result.status == Status::skipped) ++entry(skipped, result.reason);
  }
  Named<std::size_t> not_evaluated;
  for (const RequirementResult& result : results.requirements) {
    if (result.status == Verdict::not_evaluated) ++entry(not_evaluated, result.reason);
  }

  page.line();
  for (const auto& [reason, count] : skipped)
    page.line(fmt::format("skipped ({}): {}", count, reason));
  for (const auto& [reason, count] : not_evaluated) {
    page.line(fmt::format("requirements not evaluated ({}): {}", count, reason));
  }
  for (const std::string& line : defences_not_run(results)) page.line(line);
  for (const std::string& line : checks_without_reference(results)) page.line(line);
  const Summary summary = results.summary();
  std::string counts = count_cases(summary);
  const Environment& environment = results.environment;
  counts += fmt::format("; seed {}; {:.1f} s", environment.seed, environment.wall_s);
  if (environment.no_gpu_reason) counts += "; no GPU, so no cuda variant was checked";
  if (environment.profiler) counts += "; under " + *environment.profiler;
  if (environment.interrupted) counts += "; interrupted";
  const bool is_green = summary.passed > 0 && !summary.fails_the_gate();
  page.line(counts, is_green && !environment.interrupted ? Style::good : Style::bad);
}

}  // namespace

void write_console(std::ostream& out, const Results& results, bool colour) {
  const Page page{out, colour};
  for (const DeviceInfo& device : results.environment.devices) {
    for (const std::string& line : describe_device(device)) page.line(line);
  }
  write_tables(page, results);
  write_failures(page, results);
  write_summary(page, results);
  if (results.comparison) {
    page.line();
    write_comparison(out, *results.comparison, false, colour);
  }
}

}  // namespace gpuharness

#include "harness/report/case_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include "harness/common/text.hpp"
#include "harness/report/wording.hpp"
#include "harness/results/speed_up.hpp"

namespace gpuharness {
namespace {

// Metrics that the next row would repeat are left to it.
void add_notes(Table& table, const CaseResult& result, const CaseResult* next) {
  std::vector<std::string> items;
  if (result.timing && result.timing->stages.size() > 1) {
    for (const auto& [name, seconds] : result.timing->stages) {
      items.push_back(fmt::format("{} {}", name, format_seconds(seconds)));
    }
  }
  table.add_note(std::exchange(items, {}));
  if (next == nullptr || next->metrics != result.metrics) {
    for (const auto& [name, value] : result.metrics) {
      items.push_back(fmt::format("{} {:.{}g}", name, value, std::abs(value) < 1e-4 ? 3 : 10));
    }
  }
  const double excess = result.accuracy ? result.accuracy->statistical_used.value_or(0) : 0;
  if (result.status == Status::passed && excess > 1) {
    items.push_back(fmt::format(
        "the error is {:.2g} times the statistical bound, which does not apply to these inputs",
        excess));
  }
  if (const auto& timing = result.timing; timing && timing->throttled_dropped > 0) {
    items.push_back(fmt::format("throttled samples: {} dropped and {} kept",
                                timing->throttled_dropped, timing->throttled_kept));
  }
  if (const auto declared = describe_arithmetic(result.arithmetic); !declared.empty())
    items.push_back(fmt::format("declares {}", fmt::join(declared, " and ")));
  table.add_note(items);
  for (const std::string& note : result.notes) table.add_note({note});
}

void add_case(Table& table, const CaseResult& result, bool opens_problem,
              const std::optional<SpeedUp>& speed_up) {
  std::string label = result.problem_label.empty() ? "(defaults)" : result.problem_label;
  if (!opens_problem) label.clear();
  std::vector<Table::Cell> cells{
      {label},
      {std::string{trim(result.variant + " " + result.knob_label)}},
      {word_of(result.status), result.is_failure() ? Style::bad : Style::good}};

  const Accuracy accuracy = result.accuracy.value_or(Accuracy{});
  cells.push_back({result.accuracy ? error_used(accuracy) : ""});
  const bool shows_depth = accuracy.allowance != ToleranceKind::exact;
  cells.push_back({accuracy.depth && shows_depth ? std::to_string(*accuracy.depth) : ""});
  if (result.timing && result.throughput) {
    const Throughput& throughput = *result.throughput;
    const bool has_work = throughput.fraction_of_limit > 0;
    cells.push_back({format_seconds(result.timing->median_s), Style::bold});
    cells.push_back({format_seconds(result.timing->warm_s)});
    cells.push_back({has_work ? limiting_rate(throughput) : ""});
    cells.push_back({has_work ? share_of_limit(throughput) : ""});
    if (speed_up)
      cells.push_back({fmt::format("{:.2f}x {}", speed_up->ratio, speed_up->over->variant)});
  }
  table.add_row(std::move(cells));
}

}  // namespace

Table case_table(const std::vector<const CaseResult*>& cases) {
  Table table{{"case", "variant", "verdict", "error used", "depth", "time", "warm", "rate",
               "of limit", "speed-up"},
              3};
  const auto speeds = speed_ups(cases);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    add_case(table, *cases[i], i == 0 || !cases[i]->shares_problem_with(*cases[i - 1]), speeds[i]);
    const bool has_rival = i + 1 < cases.size() && cases[i]->shares_problem_with(*cases[i + 1]);
    add_notes(table, *cases[i], has_rival ? cases[i + 1] : nullptr);
  }
  return table;
}

}  // namespace gpuharness

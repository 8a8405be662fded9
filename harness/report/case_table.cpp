#include "harness/report/case_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "harness/common/text.hpp"
#include "harness/report/wording.hpp"

namespace gpuharness {
namespace {

using Group = std::span<const CaseResult* const>;

// Over the fastest vendor variant, else over `original`, as it comes if that ran.
std::string speed_up(double seconds, Group group) {
  const CaseResult* baseline = nullptr;
  std::tuple<bool, bool, double> best;
  for (const CaseResult* other : group) {
    if (!other->timing || !(other->vendor || other->variant == "original")) continue;
    const std::tuple rank{!other->vendor, !other->vendor && !other->knob_label.empty(),
                          other->timing->median_s};
    if (baseline == nullptr || rank < best) std::tie(baseline, best) = std::tie(other, rank);
  }
  if (baseline == nullptr) return "";
  return fmt::format("{:.2f}x {}", std::get<double>(best) / seconds, baseline->variant);
}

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
  if (const auto& accuracy = result.accuracy; accuracy && accuracy->checked < accuracy->total) {
    items.push_back(fmt::format("checked {} of {} elements", accuracy->checked, accuracy->total));
  }
  if (const auto& timing = result.timing; timing && timing->throttled_dropped > 0) {
    items.push_back(fmt::format("throttled samples: {} dropped and {} kept",
                                timing->throttled_dropped, timing->throttled_kept));
  }
  table.add_note(items);
}

void add_case(Table& table, const CaseResult& result, Group group) {
  std::string label = result.problem_label.empty() ? "(defaults)" : result.problem_label;
  if (&result != group.front()) label.clear();
  std::vector<Table::Cell> cells{
      {label},
      {std::string{trim(result.variant + " " + result.knob_label)}},
      {word_of(result.status), result.is_failure() ? Style::bad : Style::good}};

  const Accuracy accuracy = result.accuracy.value_or(Accuracy{});
  cells.push_back({result.accuracy ? error_used(accuracy) : ""});
  const bool shows_depth = accuracy.allowance != Allowance::exact;
  cells.push_back({accuracy.depth && shows_depth ? std::to_string(*accuracy.depth) : ""});
  if (result.timing && result.throughput) {
    const Throughput& throughput = *result.throughput;
    const bool has_work = throughput.fraction_of_limit > 0;
    cells.push_back({format_seconds(result.timing->median_s), Style::bold});
    cells.push_back({format_seconds(result.timing->warm_s)});
    cells.push_back({has_work ? limiting_rate(throughput) : ""});
    cells.push_back(
        {has_work ? percent(throughput.fraction_of_limit) + (throughput.nominal ? " nom." : "")
                  : ""});
    cells.push_back({speed_up(result.timing->median_s, group)});
  }
  table.add_row(std::move(cells));
}

}  // namespace

Table case_table(const std::vector<const CaseResult*>& cases) {
  Table table{{"case", "variant", "verdict", "error used", "depth", "time", "warm", "rate",
               "of limit", "speed-up"},
              3};
  for (auto begin = cases.begin(); begin != cases.end();) {
    const auto end = std::find_if_not(begin, cases.end(), [&](const CaseResult* other) {
      return other->shares_problem_with(**begin);
    });
    for (const Group group{begin, end}; begin != end; ++begin) {
      add_case(table, **begin, group);
      add_notes(table, **begin, begin + 1 == end ? nullptr : begin[1]);
    }
  }
  return table;
}

}  // namespace gpuharness

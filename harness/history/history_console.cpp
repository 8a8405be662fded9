#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/common/text.hpp"
#include "harness/history/wording.hpp"
#include "harness/history/writers.hpp"
#include "harness/report/table.hpp"
#include "harness/report/wording.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t recent_runs = 20;

Table::Cell time_cell(const HistoryPoint& point) {
  if (point.status != Status::passed) return {word_of(point.status), Style::bad};
  return {point.is_timed() ? format_seconds(point.median_s) : ""};
}

Table::Cell error_cell(const HistoryPoint& point) {
  if (!point.bound_used) return {};
  Accuracy accuracy;
  accuracy.allowance = point.allowance;
  accuracy.bound_used = *point.bound_used;
  return {share_of_tolerance(accuracy)};
}

void add_series_row(Table& table, const History& history, const Series& series) {
  const std::vector<HistoryPoint>& points = series.points;
  const auto first = std::ranges::find_if(points, &HistoryPoint::is_timed);
  const auto last = std::find_if(points.rbegin(), points.rend(),
                                 [](const HistoryPoint& point) { return point.is_timed(); });
  Table::Cell first_time;
  Table::Cell latest_time = time_cell(points.back());
  Table::Cell change;
  if (first != points.end()) {
    const double ratio = last->median_s / first->median_s;
    first_time = time_cell(*first);
    if (latest_time.text.empty()) latest_time = time_cell(*last);
    if (first->run != last->run) change.text = fmt::format("{:+.1f}%", 100 * (ratio - 1));
    if (!series.movements.empty()) change.style = ratio > 1 ? Style::bad : Style::good;
  }
  table.add_row({{title_of(series)},
                 {std::to_string(points.size())},
                 first_time,
                 latest_time,
                 change,
                 error_cell(points.front()),
                 error_cell(points.back())});
  for (const Movement& movement : series.movements)
    table.add_note({describe_movement(history, series, movement)});
}

// Lists the first run, the recent runs, and the runs at both ends of each step or drift.
Table table_of_runs(const History& history, const Series& series) {
  std::set<std::size_t> shown{0};
  const std::size_t count = series.points.size();
  for (std::size_t i = count - std::min(count, recent_runs); i < count; ++i) shown.insert(i);
  for (const Movement& movement : series.movements) shown.insert({movement.from, movement.to});

  Table table{{"revision", "started", "run", "time", "error used"}, 3};
  std::size_t next = 0;
  for (const std::size_t i : shown) {
    if (i > next) table.add_row({{fmt::format("({} more)", i - next), Style::dim}});
    next = i + 1;
    const HistoryPoint& point = series.points[i];
    const StoredRun& run = history.runs[point.run];
    table.add_row({{revision_of(run)},
                   {run.environment.started},
                   {run.name},
                   time_cell(point),
                   error_cell(point)});
  }
  return table;
}

}  // namespace

void write_history_table(std::ostream& out, const History& history, bool with_runs, bool colour) {
  if (with_runs) {
    for (const Series& series : history.series) {
      out << styled(title_of(series) + " on " + series.device, Style::bold, colour) << '\n';
      table_of_runs(history, series).write(out, colour);
      out << '\n';
    }
  }
  for (auto next = history.series.begin(); next != history.series.end();) {
    const std::string& device = next->device;
    Table table{
        {"case", "runs", "first time", "latest time", "change", "first error", "latest error"}, 1};
    for (; next != history.series.end() && next->device == device; ++next)
      add_series_row(table, history, *next);
    out << styled(device, Style::bold, colour) << '\n';
    table.write(out, colour);
    out << '\n';
  }
  out << count_history(history) << '\n';
}

}  // namespace gpuharness

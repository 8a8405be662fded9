// Writes history.html. Its script draws the plots from columns of numbers, a layout that keeps the
// file small even with 300,000 points.
#include <fmt/format.h>

#include <cmath>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/history/wording.hpp"
#include "harness/history/writers.hpp"
#include "harness/report/page_assets.hpp"
#include "harness/report/page_template.hpp"
#include "harness/results/json.hpp"

namespace gpuharness {
namespace {

constexpr std::string_view page_signature =
    R"(<meta name="generator" content="gpuharness history">)";

bool is_history_page(const std::filesystem::path& file) {
  std::string start(512, ' ');
  open_for_reading(file).read(start.data(), std::ssize(start));
  return start.find(page_signature) != std::string::npos;
}

Json runs_as_json(const History& history) {
  Json runs = Json::array();
  for (const StoredRun& run : history.runs) {
    const Environment& environment = run.environment;
    runs.push_back({{"name", run.name},
                    {"revision", revision_of(run)},
                    {"subject", environment.revision ? environment.revision->subject : ""},
                    {"started", environment.started},
                    {"host", environment.host_name.value_or("")}});
  }
  return runs;
}

Json series_as_json(const History& history, const Series& series) {
  Json movements = Json::array();
  for (const Movement& movement : series.movements) {
    movements.push_back({{"kind", movement.is_step ? "step" : "drift"},
                         {"from", movement.from},
                         {"to", movement.to},
                         {"text", describe_movement(history, series, movement)}});
  }
  Json failures = Json::object();  // by the index of the point
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const Status status = series.points[i].status;
    if (status != Status::passed) failures[std::to_string(i)] = word_of(status);
  }
  return {{"id", title_of(series)},
          {"device", series.device},
          {"movements", std::move(movements)},
          {"failures", std::move(failures)}};
}

// Each series is {facts, columns}, and a column has a number or null for each point.
void write_series_json(std::ostream& out, const History& history, const Series& series) {
  out << R"({"facts":)";
  write_without_tags(out, json_text(series_as_json(history, series), -1));
  const auto column = [&](const char* name, int digits, const auto& value_of) {
    std::string text = fmt::format(R"(,"{}":[)", name);
    for (const HistoryPoint& point : series.points) {
      const double value = value_of(point);
      text += std::isfinite(value) ? fmt::format("{:.{}g},", value, digits) : "null,";
    }
    text.back() = ']';
    out << text;
  };
  using Point = const HistoryPoint&;
  column("run", 10, [](Point each) { return static_cast<double>(each.run); });
  column("median_us", 5, [](Point each) { return 1e6 * each.median_s; });
  column("low_us", 4, [](Point each) { return 1e6 * each.ci95_s[0]; });
  column("high_us", 4, [](Point each) { return 1e6 * each.ci95_s[1]; });
  column("fitted_us", 5, [](Point each) { return 1e6 * each.fitted_s; });
  column("error_used", 3, [](Point each) { return each.bound_used.value_or(NAN); });
  out << '}';
}

void write_history_json(std::ostream& out, const History& history) {
  const Json facts{{"counts", count_history(history)},
                   {"passed_over", history.passed_over},
                   {"runs", runs_as_json(history)}};
  out << R"({"facts":)";
  write_without_tags(out, json_text(facts, -1));
  out << R"(,"series":[)";
  for (const Series& series : history.series) {
    out << (&series == history.series.data() ? "\n" : ",\n");
    write_series_json(out, history, series);
  }
  out << "]}";
}

}  // namespace

void write_history_page(const std::filesystem::path& file, const History& history) {
  if (std::error_code absent; exists(file, absent) && !is_history_page(file)) {
    throw BadInput{
        file.string() +
        ": gpuharness did not write this file, and will not replace it. Give another --out."};
  }
  write_file(file, [&](std::ostream& out) {
    fill_template(out, history_html, [&](std::string_view slot) {
      if (slot == "signature") out << page_signature;
      if (slot == "style") out << page_css;
      if (slot == "script") out << history_js;
      if (slot == "history") write_history_json(out, history);
    });
  });
}

}  // namespace gpuharness

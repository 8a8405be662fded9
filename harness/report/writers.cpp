#include "harness/report/writers.hpp"

#include <array>
#include <sstream>

#include "harness/common/files.hpp"

namespace gpuharness {
namespace {

constexpr const char* page_file = "report.html";
constexpr std::array plain_formats{
    std::pair{"junit.xml", &write_junit}, std::pair{"summary.md", &write_markdown},
    std::pair{"results.csv", &write_csv}, std::pair{"benchmark.json", &write_benchmark_json}};

std::string results_as_json(const Results& results) {
  std::ostringstream text;
  write_results_json(text, results);
  return std::move(text).str();
}

void write_formats(const std::filesystem::path& folder, const Results& results,
                   std::string_view json) {
  for (const auto& format : plain_formats) {
    write_file(folder / format.first, [&](std::ostream& out) { format.second(out, results); });
  }
  write_file(folder / page_file, [&](std::ostream& out) { write_html(out, results, json); });
}

}  // namespace

void write_reports(const std::filesystem::path& folder, const Results& results) {
  const std::string json = results_as_json(results);
  write_file(folder / "results.json", [&](std::ostream& out) { out << json; });

  // If the disk fills now, an earlier run's verdict must not stand beside these results.
  std::error_code told_by_writing;
  for (const auto& format : plain_formats) {
    std::filesystem::remove(folder / format.first, told_by_writing);
  }
  std::filesystem::remove(folder / page_file, told_by_writing);
  write_formats(folder, results, json);
}

void write_derived_reports(const std::filesystem::path& folder, const Results& results) {
  write_formats(folder, results, results_as_json(results));
}

}  // namespace gpuharness

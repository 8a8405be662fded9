#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/report/writers.hpp"
#include "harness/results/read_results.hpp"
#include "harness/run/output_folder.hpp"

namespace gpuharness {
namespace {

struct ReportArguments {
  std::string results;
  std::optional<std::string> out;
};

int report_command(const ReportArguments& arguments) {
  const std::filesystem::path file = results_file(arguments.results);
  const Results results = read_results(file);
  if (!arguments.out && !std::filesystem::is_regular_file(file)) {
    throw BadInput{file.string() + ": is in no folder where the reports could go. Give --out."};
  }
  const std::filesystem::path beside = file.has_parent_path() ? file.parent_path() : ".";
  const auto folder = arguments.out
                          ? open_output_folder(*arguments.out, "report", derived_report_files())
                          : open_folder_itself(beside, derived_report_files());
  write_derived_reports(folder, results);
  tell("The report is in " + (folder / "report.html").string());
  return exit_passed;
}

}  // namespace

void add_report(CLI::App& app, int& status) {
  const auto command = add_subcommand(
      app, status, "report", "Write the other formats again from results.json", report_command);
  command.line.add_option("RESULTS", command.options.results, "A results.json, or its folder")
      ->required()
      ->type_name("");
  command.line.add_option("--out", command.options.out, "Where they go (default: beside it)")
      ->type_name("DIR");
  command.line.footer("Example:\n  gpuharness report reports/h100.json --out /tmp/h100");
}

}  // namespace gpuharness

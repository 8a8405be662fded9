#include "harness/compare/compare.hpp"

#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/report/writers.hpp"
#include "harness/results/read_results.hpp"
#include "harness/run/output_folder.hpp"

namespace gpuharness {
namespace {

struct CompareArguments {
  std::string before;
  std::string after;
  CompareOptions options;
  std::optional<std::string> out;
};

int compare_command(const CompareArguments& arguments) {
  const Results before = read_results(arguments.before);
  Results after = read_results(arguments.after);
  check_baseline(before, arguments.before, has_times(after));
  const Changes& changes = after.comparison.emplace(compare(before, after, arguments.options));
  if (arguments.out) {
    const Paths inputs{results_file(arguments.before), results_file(arguments.after)};
    write_reports(open_output_folder(*arguments.out, "compare", report_files(), inputs), after);
  }
  write_comparison(std::cout, changes, true, wants_colour());
  return changes.fails() ? exit_gate_failed : exit_passed;
}

}  // namespace

void add_compare(CLI::App& app, int& status) {
  const auto command = add_subcommand(
      app, status, "compare", "Tell what got slower or broke between two runs", compare_command);
  CompareArguments& arguments = command.options;
  command.line.add_option("OLD", arguments.before, "The baseline's results.json, or its folder")
      ->required()
      ->type_name("");
  command.line.add_option("NEW", arguments.after, "Those of the run to judge")
      ->required()
      ->type_name("");
  add_threshold_option(command.line, arguments.options.threshold);
  command.line.add_flag("--subset", arguments.options.subset,
                        "NEW holds only some of the baseline's cases");
  command.line.add_option("--out", arguments.out, "Also write NEW's reports, with the comparison")
      ->type_name("DIR");
  command.line.footer("Example:\n  gpuharness compare baseline reports/latest --threshold 0.05");
}

}  // namespace gpuharness

#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/report/writers.hpp"
#include "harness/run/interrupt.hpp"
#include "harness/run/supervisor.hpp"

namespace gpuharness {
namespace {

int exit_status(const Results& results, bool has_bad_input) {
  const Summary summary = results.summary();
  if (results.environment.interrupted) return exit_signal_base + interrupting_signal();
  if (has_bad_input) return exit_bad_input;
  if (summary.failed + summary.requirements_missed > 0) return exit_gate_failed;
  if (summary.passed > 0) return exit_passed;
  tell("Nothing could run: " + results.cases.front().reason + ".");
  return exit_nothing_ran;
}

int run_command(const RunOptions& options) {
  Supervisor supervisor{options};
  if (supervisor.selected().empty()) {
    tell(options.filters.empty() ? "Nothing to run: the config has no case for this device."
                                 : "Nothing to run: no case for this device matches --filter. "
                                   "--dry-run without it shows the ids.");
    return exit_nothing_ran;
  }
  if (options.dry_run) {
    for (const Selected& selected : supervisor.selected())
      std::cout << printable(selected.it->id) << '\n';
    return exit_passed;
  }
  prepare_folder(options.out);
  if (options.dump) prepare_folder(*options.dump);

  watch_for_interrupts(options.in_process);
  show_status("measuring the device's limits");
  const Results results = supervisor.run(show_progress);
  show_status("");

  // The files come first, since a closed pipe ends the process; the tables come even if they fail.
  std::vector<std::string> errors = supervisor.bad_inputs();
  std::string written =
      "Results are in " + (std::filesystem::path{options.out} / "results.json").string();
  try {
    write_reports(options.out, results);
  } catch (const BadInput& error) {
    errors.emplace_back(error.what());
    written.clear();
  }
  write_console(std::cout, results, wants_colour());
  std::cout.flush();
  if (!written.empty()) tell(written);
  for (const std::string& error : errors) tell(error);
  return exit_status(results, !errors.empty());
}

}  // namespace

void add_run(CLI::App& app, int& status) {
  const auto run =
      add_subcommand(app, status, "run", "Check and time the cases of the configs", run_command);
  RunOptions& options = run.options;
  add_case_options(run.line, options);
  run.line.add_flag("--check-only", options.check_only, "Check, and time nothing");
  run.line
      .add_option("--dump", options.dump,
                  "Write each case's inputs, expected and actual outputs as .npy")
      ->type_name("DIR");
  auto* guard_pages =
      run.line.add_flag("--guard-pages", options.guard_pages,
                        "Put buffers against unmapped pages, so that a stray read faults");
  run.line
      .add_flag("--bare-buffers", options.bare_buffers,
                "No guard bands, so that a sanitizer sees where buffers end")
      ->excludes(guard_pages);
  run.line.add_flag("--capture", options.capture,
                    "Launch once between cudaProfilerStart and cudaProfilerStop");
  run.line.add_flag("--dry-run", options.dry_run, "Print the cases' ids, and run nothing");
}

}  // namespace gpuharness

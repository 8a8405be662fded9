#include "harness/cli/conclusion.hpp"

#include <iostream>

#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/interrupt.hpp"
#include "harness/report/writers.hpp"
#include "harness/run/unfinished.hpp"

namespace gpuharness {

int nothing_selected(const RunOptions& options) {
  tell(options.filters.empty() ? "Nothing to run: the config has no case for this device."
                               : "Nothing to run: no case for this device matches --filter. "
                                 "`run --dry-run` without it shows the ids.");
  return exit_nothing_ran;
}

// The files come first, since a closed pipe ends the process; the tables come even if they fail.
int conclude(const Results& results, const std::string& folder, std::vector<std::string> errors,
             bool may_be_idle) {
  std::string written = "Results are in " +
                        (std::filesystem::path{folder} / "results.json").string() +
                        ", and report.html is beside them";
  try {
    write_reports(folder, results);
    if (!results.environment.interrupted) mark_as_finished(folder);
  } catch (const BadInput& error) {
    errors.emplace_back(error.what());
    written.clear();
  }
  write_console(std::cout, results, wants_colour());
  std::cout.flush();
  if (!written.empty()) tell(written);
  for (const std::string& error : errors) tell(error);

  const Summary summary = results.summary();
  if (results.environment.interrupted) return exit_signal_base + interrupting_signal();
  if (!errors.empty()) return exit_bad_input;
  if (summary.fails_the_gate()) return exit_gate_failed;
  if (summary.passed == 0 && !may_be_idle) {
    tell("Nothing could run: " +
         (results.cases.empty() ? "there is no case" : results.cases.front().reason) + ".");
    return exit_nothing_ran;
  }
  return results.comparison && results.comparison->fails() ? exit_gate_failed : exit_passed;
}

}  // namespace gpuharness

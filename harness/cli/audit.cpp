#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/files.hpp"
#include "harness/common/interrupt.hpp"
#include "harness/report/audit_report.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/run/supervisor.hpp"

namespace gpuharness {
namespace {

int audit_command(const RunOptions& options) {
  Supervisor supervisor{options};
  const auto folder = open_output_folder(options.out, "audit", {"audit.json"});
  watch_for_interrupts(options.in_process);
  const Results results = supervisor.run(show_progress);
  show_status("");

  const AuditReport report{results};
  const std::filesystem::path file = folder / "audit.json";
  write_file(file, [&](std::ostream& out) { report.write_json(out); });
  report.write_console(std::cout, wants_colour());
  std::cout.flush();
  tell("The audit is in " + file.string());
  for (const std::string& error : supervisor.bad_inputs()) tell(error);

  if (results.environment.interrupted) return exit_signal_base + interrupting_signal();
  if (!supervisor.bad_inputs().empty()) return exit_bad_input;
  if (results.summary().failed + results.summary().inconclusive > 0 ||
      !report.blind_spots().empty())
    return exit_gate_failed;
  if (!report.operations.empty()) return exit_passed;
  tell("Nothing could be audited: " +
       (results.cases.empty() ? "no case is for this device" : results.cases.front().reason) + ".");
  return exit_nothing_ran;
}

}  // namespace

void add_audit(CLI::App& app, int& status) {
  const auto [line, options] = add_subcommand(
      app, status, "audit", "Show whether the checks would notice wrong outputs", audit_command);
  options.audit = options.check_only = true;
  add_case_options(line, options);
  add_in_process_option(line, options.in_process);
}

}  // namespace gpuharness

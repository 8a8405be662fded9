#include <fstream>
#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/conclusion.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/interrupt.hpp"
#include "harness/engine/dump.hpp"
#include "harness/profile/counters.hpp"
#include "harness/profile/session.hpp"
#include "harness/run/description.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/run/supervisor.hpp"
#include "harness/run/unfinished.hpp"

namespace gpuharness {
namespace {

struct ProfileArguments : RunOptions {
  ToolOptions tool;
};

void print_counters(const Session& session, const Case& planned) {
  const auto file = session.folder / "counters.csv";
  run_logged(session.tool.export_command(session.folder), file, session.timeout_s);
  std::ifstream csv{file};
  const auto kernels = read_counters(csv);
  if (kernels.empty()) {
    tell("The report holds no kernel; see " + file.string());
    return;
  }
  std::cout << styled(planned.id, Style::bold, wants_colour()) << '\n';
  counter_table(kernels, planned.problem->work.bytes, session.tool.options().metrics)
      .write(std::cout, wants_colour());
  std::cout << '\n' << std::flush;
}

void profile_case(const Case& planned, const Tool& tool, const RunOptions& options,
                  Results& results, CaseResult& result) {
  const auto folder = std::filesystem::path{options.out} / dump_folder_name(planned.id);
  const Words run = arguments_to_repeat(planned, options, results.environment);
  const Session session{tool, tool.command(run, planned.variant->backend, folder), folder,
                        options.timeout_s};
  tell(shell_command(session.command));
  if (const auto environment = run_session(session, result))
    results.environment.devices = environment->devices;
  if (result.is_failure()) result.again = shell_command(session.command);
  if (!exists(tool.report_in(folder))) return;
  tell("The report is " + tool.report_in(folder).string());
  if (tool.options().kind == Profiler::ncu) print_counters(session, planned);
}

int profile_command(const ProfileArguments& arguments) {
  const Tool tool{arguments.tool};
  RunOptions options = arguments;
  if (options.device != DeviceChoice::host) options.device = DeviceChoice::cuda;
  for (std::string& config : options.configs) config = without_latest_link(config);
  Supervisor supervisor{options};
  supervisor.dismiss();
  if (supervisor.selected().empty()) return nothing_selected(options);
  options.out = open_output_folder(options.out, "profile", run_files());
  const UnfinishedMark mark{options.out, supervisor.environment()};
  watch_for_interrupts(false);

  Results results;
  results.environment = supervisor.environment();
  results.environment.profiler = word_of(tool.options().kind);
  for (const auto& [planned, skip_reason] : supervisor.selected()) {
    CaseResult& result = results.cases.emplace_back(describe_case(*planned));
    result.reason = skip_reason.value_or("the run was interrupted");
    try {
      if (!skip_reason && interrupting_signal() == 0)
        profile_case(*planned, tool, options, results, result);
    } catch (const Interrupted&) {
      continue;
    }
  }
  results.environment.interrupted = interrupting_signal() != 0;
  results.environment.wall_s = seconds_since_start();
  return conclude(results, options.out, {});
}

}  // namespace

void add_profile(CLI::App& app, int& status) {
  const auto command = add_subcommand(
      app, status, "profile", "Run cases under Nsight Compute, Nsight Systems or compute-sanitizer",
      profile_command);
  CLI::App& line = command.line;
  ProfileArguments& options = command.options;
  add_case_options(line, options);
  // One config only, so that what follows "--" is the tool's.
  line.get_option("CONFIG")->expected(1)->allow_extra_args(false)->description(
      "A YAML file, or builtin:NAME");
  line.add_option("ARGUMENTS", options.tool.arguments, "For the tool, after --")->type_name("");
  add_value(line, "--tool", "ncu|nsys|sanitizer", "The tool (default: ncu)",
            [&](const std::string& flag, const std::string& text) {
              constexpr auto names = words_of(Profiler{});
              options.tool.kind =
                  static_cast<Profiler>(choice_setting(flag, text, {names.begin(), names.end()}));
            });
  line.add_option("--metrics", options.tool.metrics, "Further counters for ncu, between commas")
      ->type_name("NAMES")
      ->delimiter(',')
      ->allow_extra_args(false);
  line.footer(
      "Examples:\n"
      "  gpuharness profile builtin:scan --filter '*/tuned/*' --metrics "
      "sm__inst_executed.sum\n"
      "  gpuharness profile mine.yaml --tool sanitizer -- --tool racecheck");
}

}  // namespace gpuharness

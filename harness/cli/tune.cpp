#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/files.hpp"
#include "harness/common/interrupt.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/run/supervisor.hpp"
#include "harness/tune/writers.hpp"

namespace gpuharness {
namespace {

struct TuneArguments : RunOptions {
  double budget_s = 30;
};

int tune_command(const TuneArguments& options) {
  Supervisor supervisor{options};
  std::vector<const Case*> cases;
  for (const auto& [planned, skip_reason] : supervisor.selected()) {
    if (!skip_reason && is_tunable(*planned)) cases.push_back(planned);
  }
  if (cases.empty()) {
    tell(
        "Nothing to tune: no case that can run here has a knob with values to search, left open by "
        "the config. `gpuharness list OPERATION` shows the knobs.");
    return exit_nothing_ran;
  }
  const auto folder =
      open_output_folder(options.out, "tune", {"tuned.yaml"}, supervisor.config().files);
  watch_for_interrupts(false);

  const std::filesystem::path file = folder / "tuned.yaml";
  std::vector<Tuning> tunings;
  std::size_t winners = 0;
  try {
    for (const Case* planned : cases) {
      show_progress(tunings.size() + 1, cases.size(), planned->id);
      const Tuning& tuning =
          tunings.emplace_back(tune_case(*planned, supervisor, options.budget_s));
      show_status("");
      if (tuning.winner) {
        ++winners;
        write_file(file, [&](std::ostream& out) {
          write_tuned_config(out, tunings, supervisor.settings(), folder);
        });
      }
      write_tuning(std::cout, tuning, wants_colour());
    }
  } catch (const Interrupted&) {
    tell("Interrupted.");
  }
  if (winners > 0) tell("The winners are in " + file.string());
  if (interrupting_signal() != 0) return exit_signal_base + interrupting_signal();
  if (winners == cases.size()) return exit_passed;
  tell("Cases with no setting that passed: " + std::to_string(cases.size() - winners) + ".");
  return exit_gate_failed;
}

}  // namespace

void add_tune(CLI::App& app, int& status) {
  const auto command =
      add_subcommand(app, status, "tune", "Search for the fastest knobs that pass", tune_command);
  TuneArguments& options = command.options;
  add_case_options(command.line, options);
  add_value(command.line, "--budget", "SECONDS", "For each case's search (default: 30)",
            [&](const std::string& flag, const std::string& text) {
              options.budget_s = real_setting(flag, text, 0, 1e7);
            });
  command.line.footer(
      "Example:\n  gpuharness tune builtin:scan --filter 'scan/exclusive_sum/original/*'");
}

}  // namespace gpuharness

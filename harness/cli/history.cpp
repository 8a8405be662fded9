#include "harness/history/history.hpp"

#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/history/writers.hpp"

namespace gpuharness {
namespace {

struct HistoryArguments : HistoryOptions {
  std::string folder = "reports";
  std::optional<std::string> out;
};

void check_history_filters(const StoredRuns& stored, const HistoryArguments& arguments) {
  for (const std::string& glob : arguments.filters) {
    const auto matches = [&](const auto& known) { return glob_matches(glob, known.second.id); };
    if (std::ranges::any_of(stored.keys, matches)) continue;
    throw BadInput{arguments.folder + ": no stored case matches --filter " + shell_word(glob) +
                   ". A glob must match a whole id, such as " + stored.keys.begin()->second.id +
                   "."};
  }
}

int history_command(const HistoryArguments& arguments) {
  StoredRuns stored = read_stored_runs(arguments.folder);
  for (const std::string& message : stored.passed_over) tell("Passed over " + message);
  if (stored.runs.empty()) {
    throw BadInput{
        arguments.folder +
        ": holds no results.json of a run. Give the folder below which the runs are stored."};
  }
  check_history_filters(stored, arguments);
  const History history = make_history(std::move(stored), arguments);

  // The page comes first, since a closed pipe ends the process; the table comes even if it fails.
  const std::filesystem::path folder = arguments.out.value_or(arguments.folder);
  const std::filesystem::path page = folder / "history.html";
  std::optional<std::string> failure;
  try {
    prepare_folder(folder);
    write_history_page(page, history);
  } catch (const BadInput& error) {
    failure = error.what();
  }
  write_history_table(std::cout, history, !arguments.filters.empty(), wants_colour());
  std::cout.flush();
  tell(failure.value_or("The plots are in " + page.string()));
  return failure ? exit_bad_input : exit_passed;
}

}  // namespace

void add_history(CLI::App& app, int& status) {
  const auto command =
      add_subcommand(app, status, "history", "Show each case's time and error over the stored runs",
                     history_command);
  HistoryArguments& arguments = command.options;
  command.line
      .add_option("DIR", arguments.folder, "The folder below which the runs lie (default: reports)")
      ->type_name("");
  command.line
      .add_option("--filter", arguments.filters, "Only the cases whose id matches, each run by run")
      ->allow_extra_args(false)
      ->type_name("GLOB");
  add_threshold_option(command.line, arguments.threshold);
  command.line.add_flag("--by-model", arguments.by_model, "Make one series of all GPUs of a model");
  command.line.add_option("--out", arguments.out, "Where history.html goes (default: DIR)")
      ->type_name("DIR");
  command.line.footer("Example:\n  gpuharness history --filter 'scan/reduce/tuned/*'");
}

}  // namespace gpuharness

#include <fmt/format.h>

#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/conclusion.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/interrupt.hpp"
#include "harness/common/text.hpp"
#include "harness/results/read_results.hpp"
#include "harness/run/baseline.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/run/unfinished.hpp"

namespace gpuharness {
namespace {

struct RunArguments : RunOptions {
  std::optional<std::string> baseline;
  CompareOptions comparing;
  bool asks_launcher = false;
  bool resume = false;
};

std::filesystem::path open_run_folder(const RunArguments& options) {
  Paths inputs;
  if (options.baseline) inputs.push_back(results_file(*options.baseline));
  if (options.resume && exists(std::filesystem::path{options.out} / journal_file))
    return open_folder_itself(without_latest_link(options.out), run_files(), inputs);
  return open_output_folder(options.out, options.shard ? options.shard->folder_name() : "",
                            run_files(), inputs);
}

// A forgotten --resume must not cost what an unfinished run has done.
void set_journal_aside(const std::filesystem::path& folder) {
  std::error_code absent;
  rename(folder / journal_file, folder / previous_journal_file, absent);
  if (absent) return;
  tell(fmt::format(
      "The run in {} had not finished, and this one starts anew. To go on with that one, stop "
      "this, rename {} to {} there, and give --resume.",
      folder.string(), previous_journal_file, journal_file));
}

// `rank_lock` is taken here if the launcher's rank has no folder until now.
int run_cases(const RunArguments& options, bool is_rank, std::optional<RankLock>& rank_lock) {
  std::optional<Results> baseline;
  if (options.baseline) baseline = read_results(*options.baseline);
  Supervisor supervisor{options};
  if (!supervisor.has_any_case()) return nothing_selected(options);
  if (baseline) check_baseline(*baseline, options.baseline.value_or(""), supervisor);
  if (options.dry_run) {
    for (const Selected& selected : supervisor.selected())
      std::cout << printable(selected.planned->id) << '\n';
    return exit_passed;
  }
  const std::filesystem::path folder = open_run_folder(options);
  if (is_rank && !rank_lock) rank_lock.emplace(folder);
  if (options.dump) prepare_folder(*options.dump);

  Journal journal{folder, supervisor.identity()};
  const bool is_resumed = options.resume && journal.load();
  const UnfinishedMark mark{folder, supervisor.environment()};
  if (mark.was_there() && !is_resumed) set_journal_aside(folder);
  journal.open();
  if (options.resume) {
    tell(is_resumed ? fmt::format("Resuming the run in {}. Cases already finished: {}.",
                                  folder.string(), journal.loaded().size())
                    : "There is no run to resume, so this one starts from the beginning.");
  }

  watch_for_interrupts(options.in_process);
  show_status("measuring the device's limits");
  Results results = supervisor.run(show_progress, &journal);
  if (baseline && !results.cases.empty()) {
    CompareOptions comparing = options.comparing;
    comparing.subset =
        comparing.subset || !options.filters.empty() || (options.shard && !options.replicate);
    hold_to_baseline(*baseline, comparing, supervisor, show_progress, results);
  }
  show_status("");
  if (results.environment.interrupted) tell("Interrupted. The same command with --resume goes on.");
  return conclude(results, folder, supervisor.bad_inputs(), supervisor.is_idle_shard());
}

// The launcher's tasks share one command line, so each makes a folder in that of --out.
int run_command(const RunArguments& arguments) {
  RunArguments options = arguments;
  options.check_only = options.check_only || options.once;
  const bool has_own_out = !is_latest_link(options.out);
  bool is_rank = false;
  if (options.asks_launcher) {
    const Launched launched = ask_launcher([](const char* name) { return std::getenv(name); });
    options.shard = launched.shard;
    options.local_rank = launched.local_rank.value_or(0);
    is_rank = launched.local_rank && launched.shard.count > 1 && !options.dry_run;
    if (has_own_out)
      options.out = std::filesystem::path{options.out} / launched.shard.folder_name();
  }
  if (options.shard && options.resume && !has_own_out)
    throw BadInput{"--resume with --shard needs --out, since reports/latest leads to one shard."};
  if (options.shard && options.dump && options.replicate)
    options.dump = std::filesystem::path{*options.dump} / options.shard->folder_name();

  std::optional<RankLock> rank_lock;
  if (is_rank && has_own_out) {
    prepare_folder(options.out);
    rank_lock.emplace(options.out);
  }
  const int status = run_cases(options, is_rank, rank_lock);
  if (rank_lock && status != exit_passed) rank_lock->wait_for_peers();
  return status;
}

}  // namespace

void add_run(CLI::App& app, int& status) {
  const auto [line, options] =
      add_subcommand(app, status, "run", "Check and time the cases of the configs", run_command);
  add_case_options(line, options);
  line.add_flag("--check-only", options.check_only, "Check, and time nothing");
  line.add_option("--dump", options.dump,
                  "Write each case's inputs, expected and actual outputs as .npy")
      ->type_name("DIR");
  auto* guard_pages =
      line.add_flag("--guard-pages", options.guard_pages,
                    "Put every case's buffers against unmapped pages in all three ways");
  auto* thorough = line.add_flag("--thorough", options.thorough,
                                 "Apply every defence and input set to every case");
  line.add_flag("--once", options.once, "Launch each case once and judge that, for a long job")
      ->excludes(guard_pages, thorough);
  line.add_flag("--no-cache", options.no_cache,
                "Take no reference and no sanitizer verdict from the cache");
  line.add_flag("--bare-buffers", options.bare_buffers,
                "No guard bands, so that a sanitizer sees where buffers end")
      ->excludes(guard_pages);
  line.add_flag("--capture", options.capture,
                "Launch once between cudaProfilerStart and cudaProfilerStop");
  line.add_flag("--dry-run", options.dry_run, "Print the cases' ids, and run nothing");
  add_in_process_option(line, options.in_process);
  line.add_flag("--resume", options.resume, "Go on with the run in --out from where it stopped");

  RunArguments& arguments = options;
  auto* shard = add_value(line, "--shard", "I/N|auto",
                          "Run part I of N, from 1, or the part that mpirun or Slurm gives",
                          [&arguments](const std::string&, const std::string& text) {
                            arguments.asks_launcher = text == "auto";
                            if (!arguments.asks_launcher) arguments.shard = parse_shard(text);
                          });
  line.add_flag("--replicate", options.replicate, "Every shard runs every case, as a health check")
      ->needs(shard);

  auto* baseline = line.add_option("--baseline", options.baseline,
                                   "Fail if a case is slower than in these results")
                       ->type_name("RESULTS");
  add_threshold_option(line, options.comparing.threshold)->needs(baseline);
  line.add_flag("--subset", options.comparing.subset,
                "This run has only some of the baseline's cases")
      ->needs(baseline);
}

}  // namespace gpuharness

#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/conclusion.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/report/read_results.hpp"
#include "harness/run/baseline.hpp"
#include "harness/run/interrupt.hpp"

namespace gpuharness {
namespace {

struct RunArguments : RunOptions {
  std::optional<std::string> baseline;
  CompareOptions comparing;
};

int run_cases(const RunArguments& options) {
  std::optional<Results> baseline;
  if (options.baseline) baseline = read_results(*options.baseline);
  Supervisor supervisor{options};
  if (!supervisor.has_any_case()) return nothing_selected(options);
  if (baseline) check_baseline(*baseline, options.baseline.value_or(""), supervisor);
  if (options.dry_run) {
    for (const Selected& selected : supervisor.selected())
      std::cout << printable(selected.it->id) << '\n';
    return exit_passed;
  }
  prepare_folder(options.out);
  if (options.dump) prepare_folder(*options.dump);
  if (std::error_code absent; options.baseline && equivalent(results_file(*options.baseline),
                                                             results_file(options.out), absent)) {
    throw BadInput{
        *options.baseline +
        ": this run would overwrite its baseline. Copy it elsewhere, or give another --out."};
  }

  watch_for_interrupts(options.in_process);
  show_status("measuring the device's limits");
  Results results = supervisor.run(show_progress);
  if (baseline && !results.cases.empty()) {
    CompareOptions comparing = options.comparing;
    comparing.subset =
        comparing.subset || !options.filters.empty() || (options.shard && !options.replicate);
    hold_to_baseline(*baseline, comparing, supervisor, show_progress, results);
  }
  show_status("");
  return conclude(results, options.out, supervisor.bad_inputs(), supervisor.is_idle_shard());
}

// Shards that were not each given a folder make one, so that none overwrites another.
int run_command(const RunArguments& arguments) {
  RunArguments options = arguments;
  const Launched launched =
      options.shard ? Launched{} : ask_launcher([](const char* name) { return std::getenv(name); });
  options.local_rank = launched.local_rank.value_or(0);
  const bool is_launched = launched.shard.count > 1;
  if (is_launched || (options.replicate && !options.shard)) options.shard = launched.shard;
  if (options.shard && options.shard->count > 1 &&
      (is_launched || options.out == RunOptions{}.out)) {
    const std::string own = options.shard->folder_name();
    options.out = std::filesystem::path{options.out} / own;
    if (options.dump && options.replicate)
      options.dump = std::filesystem::path{*options.dump} / own;
  }
  if (!launched.local_rank || !is_launched || options.dry_run) return run_cases(options);

  prepare_folder(options.out);
  const RankLock lock{options.out};
  const int status = run_cases(options);
  if (status != exit_passed) lock.wait_for_peers();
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
  line.add_flag("--thorough", options.thorough, "Apply every defence and input set to every case");
  line.add_flag("--no-cache", options.no_cache, "Run the sanitizer even where it was clean before");
  line.add_flag("--bare-buffers", options.bare_buffers,
                "No guard bands, so that a sanitizer sees where buffers end")
      ->excludes(guard_pages);
  line.add_flag("--capture", options.capture,
                "Launch once between cudaProfilerStart and cudaProfilerStop");
  line.add_flag("--dry-run", options.dry_run, "Print the cases' ids, and run nothing");
  add_in_process_option(line, options.in_process);

  std::optional<Shard>& shard = options.shard;
  add_value(line, "--shard", "I/N", "Run part I of N, from 1 (default: as mpirun or Slurm says)",
            [&shard](const std::string&, const std::string& text) { shard = parse_shard(text); });
  line.add_flag("--replicate", options.replicate, "Every shard runs every case, as a health check");

  auto* baseline = line.add_option("--baseline", options.baseline,
                                   "Fail if a case is slower than in these results")
                       ->type_name("RESULTS");
  add_threshold_option(line, options.comparing.threshold)->needs(baseline);
  line.add_flag("--subset", options.comparing.subset,
                "This run has only some of the baseline's cases")
      ->needs(baseline);
}

}  // namespace gpuharness

#include "harness/run/sanitizers.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <future>
#include <span>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/engine/defence_names.hpp"
#include "harness/engine/further_checks.hpp"
#include "harness/profile/sanitizer_report.hpp"
#include "harness/profile/tool.hpp"
#include "harness/worker/messages.hpp"
#include "harness/worker/worker.hpp"

namespace gpuharness {
namespace {

// The tools slow a kernel down a hundred times or more.
constexpr double longest_sanitized_launch_s = 0.05;

using Cases = std::vector<const CaseToSanitize*>;
using Batch = std::span<const CaseToSanitize* const>;

// The tools spend most of their time on the CPU, so the cases are divided among several processes.
// A process takes seconds to start, so there is at most one for every four small cases. All large
// cases go to the first process, so that no two of them are in memory at once.
std::vector<Cases> divide_among_processes(const Cases& cases) {
  const auto is_small = [](const CaseToSanitize* pending) {
    const MemoryUse memory = pending->outcome->memory.value_or(MemoryUse{});
    return memory.buffer_bytes + memory.scratch_bytes + memory.state_bytes <= 64 << 20;
  };
  const std::size_t max_processes = std::clamp(omp_get_max_threads() / 2, 1, 8);
  std::vector<Cases> batches(
      std::clamp<std::size_t>(std::ranges::count_if(cases, is_small) / 4, 1, max_processes));
  std::size_t turn = 0;
  for (const CaseToSanitize* pending : cases)
    batches[is_small(pending) ? turn++ % batches.size() : 0].push_back(pending);
  return batches;
}

class SanitizerPass {
 public:
  SanitizerPass(const char* name, const RunnerSettings& settings, double timeout_s,
                const SanitizerCache& cache)
      : name_{name}, settings_{settings}, timeout_s_{timeout_s}, cache_{cache} {}

  // The first try watches only the worker process, because compute-sanitizer 13.0 crashes on some
  // JAX programs when it follows child processes. That try fails if a script, such as pyenv's
  // python3, starts the worker. The batches then run again, with child processes followed.
  void check_in_parallel(const std::vector<Cases>& batches) {
    std::vector<ToolRun> runs = run_together(batches);
    if (std::ranges::all_of(runs, &ToolRun::failed_without_timeout) &&
        !run_without_cases().is_clean) {
      target_processes_ = "all";
      without_cases_.reset();
      runs = run_together(batches);
    }
    // A failed batch is bisected only after all have ended. So a process that the others kept from
    // the GPU, as in exclusive-process mode, gets the GPU to itself on the next try.
    for (std::size_t i = 0; i < batches.size(); ++i) record(batches[i], runs[i]);
  }

 private:
  struct ToolRun {
    SanitizerReport report;
    bool is_clean;
    bool has_timed_out;
    std::string why_not_run;

    [[nodiscard]] bool failed_without_timeout() const { return !is_clean && !has_timed_out; }

    [[nodiscard]] bool found_kernel_error() const {
      return !has_timed_out && report.findings &&
             report.first_lines[0].find("Internal Sanitizer Error") == std::string::npos;
    }
  };

  [[nodiscard]] std::vector<ToolRun> run_together(const std::vector<Cases>& batches) const {
    std::vector<std::future<ToolRun>> running;
    running.reserve(batches.size());
    for (const Batch batch : batches)
      running.push_back(std::async(std::launch::async, [this, batch] { return run(batch); }));
    std::vector<ToolRun> runs;
    runs.reserve(batches.size());
    for (std::future<ToolRun>& each : running) runs.push_back(each.get());
    return runs;
  }

  void check(Batch batch) { record(batch, run(batch)); }

  void record(Batch batch, const ToolRun& found) {
    if (found.is_clean) {
      for (const CaseToSanitize* pending : batch) {
        add_defence(*pending->outcome, name_);
        cache_.note_clean(name_, pending->job);
      }
      return;
    }
    if (!found.has_timed_out && !run_without_cases().is_clean) {
      mark_not_run(batch, run_without_cases().why_not_run);
    } else if (!found.has_timed_out && batch.size() > 1) {
      check(batch.first(batch.size() / 2));
      check(batch.subspan(batch.size() / 2));
    } else if (found.found_kernel_error()) {
      revoke(*batch[0]->outcome, Status::failed,
             fmt::format("under {}, {}", name_, found.report.reason()), found.report.first_lines);
    } else {
      mark_not_run(batch, found.why_not_run);
    }
  }

  void mark_not_run(Batch batch, const std::string& reason) const {
    for (const CaseToSanitize* pending : batch)
      entry(pending->outcome->defences_not_run, name_) = reason;
  }

  // Shows whether the tool works on this machine at all.
  const ToolRun& run_without_cases() {
    if (!without_cases_) without_cases_ = run({});
    return *without_cases_;
  }

  [[nodiscard]] ToolRun run(Batch batch) const {
    std::vector<Job> jobs;
    jobs.reserve(batch.size());
    for (const CaseToSanitize* pending : batch) {
      Job& job = jobs.emplace_back(pending->job);
      job.task = Task::unjudged;
      job.placement = Placement::bare;
      job.timing.reset();
      job.dump_folder.reset();
      job.capture = false;
    }
    const TemporaryFolder folder;
    const auto file = folder.path() / "jobs.cbor";
    const auto log = folder.path() / "log.txt";
    write_file(file, [&](std::ostream& out) {
      Json::to_cbor({{"settings", encode(settings_)}, {"jobs", encode(jobs)}}, out);
    });

    // API errors do not count, because a library may try a call that fails and then recover.
    Words command{tool_.program(),
                  "--tool",
                  name_,
                  "--log-file",
                  tool_.report_argument(folder.path()),
                  "--report-api-errors",
                  "no",
                  "--show-backtrace",
                  "device",
                  "--target-processes",
                  target_processes_};
    if (std::string_view{name_} == defence::memcheck)
      command.insert(command.end(), {"--padding", "256"});
    command.insert(command.end(), settings_.worker_command.begin(), settings_.worker_command.end());
    command.push_back(file);
    const std::optional<Ending> ending = run_logged(command, log, timeout_s_);

    const SanitizerReport report{tool_.report_in(folder.path())};
    Words messages = report.findings ? report.first_lines : log_lines(log);
    messages.insert(messages.end(), report.first_lines.begin(), report.first_lines.end());
    if (ending && ending->signal != 0) messages.push_back("it crashed with " + ending->text());
    messages.emplace_back("it gave no verdict");
    const std::string why_not_run =
        ending ? "compute-sanitizer could not run it: " + messages[0]
               : fmt::format("compute-sanitizer took over {} s; --timeout allows more", timeout_s_);
    const bool has_succeeded = ending && ending->shell_status() == 0;
    return {report, has_succeeded && report.has_verdict && !report.findings, !ending, why_not_run};
  }

  const char* name_;
  Tool tool_{{.kind = Profiler::sanitizer, .metrics = {}, .arguments = {}}};
  const RunnerSettings& settings_;
  double timeout_s_;
  const SanitizerCache& cache_;
  const char* target_processes_ = "application-only";
  std::optional<ToolRun> without_cases_;
};

}  // namespace

void run_sanitizers(const std::vector<CaseToSanitize>& cases, const RunnerSettings& settings,
                    const RunOptions& options, const SanitizerCache& cache) {
  for (const char* name : {defence::memcheck, defence::racecheck}) {
    Cases batch;
    for (const CaseToSanitize& pending : cases) {
      Outcome& outcome = *pending.outcome;
      if (outcome.status != Status::passed) continue;
      if (attached_profiler()) {
        entry(outcome.defences_not_run, name) = under_a_profiler;
      } else if (settings.is_embedded) {
        entry(outcome.defences_not_run, name) = "the sanitizer needs a worker; use a .py plugin";
      } else if (!options.no_cache && cache.is_clean(name, pending.job)) {
        add_defence(outcome, name);
        outcome.cached.emplace_back(name);
      } else if (pending.launch_s > longest_sanitized_launch_s && !options.thorough) {
        entry(outcome.defences_not_run, name) =
            "the launch takes over 50 ms; add a shorter case, or use --thorough";
      } else {
        batch.push_back(&pending);
      }
    }
    try {
      if (batch.empty()) continue;
      SanitizerPass pass{name, settings, options.timeout_s, cache};
      pass.check_in_parallel(divide_among_processes(batch));
    } catch (const BadInput& absent) {
      for (const CaseToSanitize* pending : batch)
        entry(pending->outcome->defences_not_run, name) = absent.what();
    }
  }
}

}  // namespace gpuharness

// A whole run: configs in, results out.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/config/plan.hpp"
#include "harness/engine/further_checks.hpp"
#include "harness/run/journal.hpp"
#include "harness/run/options.hpp"
#include "harness/run/sanitizers.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {

class Supervisor {
 public:
  // Called before each case runs.
  using Progress =
      std::function<void(std::size_t number, std::size_t count, const std::string& id)>;

  // Reads and checks the configs, and looks for a GPU. Throws BadInput or Interrupted, and
  // NoDevice if the machine has a GPU that cannot be used, or lacks the one that was asked for.
  explicit Supervisor(RunOptions options);

  [[nodiscard]] const std::vector<Selected>& selected() const { return selected_; }
  // Whether the run has any case, in this shard or another.
  [[nodiscard]] bool has_any_case() const { return has_any_case_; }
  // Whether other shards got all the cases that this machine could run.
  [[nodiscard]] bool is_idle_shard() const { return is_idle_shard_; }

  // Runs the selected cases. After an interrupt, the remaining ones are reported as skipped. Cases
  // that the journal has loaded do not run again, and each new one is appended to it.
  Results run(const Progress& progress, Journal* journal = nullptr);
  [[nodiscard]] RunIdentity identity() const;

  // Results in which every case is skipped, for run_again to fill in.
  [[nodiscard]] Results blank_results() const;
  // Runs the cases with these ids again in a new worker, with the cases that they are interleaved
  // with, and replaces their results. A case that has failed does not run again.
  void run_again(const std::set<std::string>& ids, const Progress& progress, Results& results);

  // Lets `change` alter how each case is timed from now on.
  void retime(const std::function<void(const std::string& id, TimingRule&)>& change) {
    for (Case& planned : plan_.cases) {
      if (planned.timing) change(planned.id, *planned.timing);
    }
  }
  [[nodiscard]] const RunOptions& options() const { return options_; }

  // For commands that run cases in their own way. The executor is started when it is asked for.
  [[nodiscard]] Job job_of(const Case& planned) const;
  // Takes a job that has passed through the remaining checks: input sets, guard pages and
  // sanitizers.
  [[nodiscard]] Outcome check_fully(const Case& planned, const Job& job, const JobResult& result);
  Executor& executor();
  void dismiss() { executor_.reset(); }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] const RunnerSettings& settings() const { return settings_; }
  [[nodiscard]] const Config& config() const { return config_; }

  // Messages about input files that turned out to be bad while cases ran.
  [[nodiscard]] const std::vector<std::string>& bad_inputs() const { return bad_inputs_; }

 private:
  void look_for_gpu();
  void describe_devices();
  // The cases that still need the sanitizers, by their index in `selected_`.
  using Unsanitized = std::map<std::size_t, CaseToSanitize>;
  void run_groups(const std::vector<InterleavedGroup>& groups, Unsanitized unsanitized,
                  const Progress& progress, Results& results);
  void record_problem(std::span<const InterleavedGroup> groups,
                      const std::vector<CaseInProgress>& ran, Unsanitized& unsanitized,
                      Results& results);
  void record(std::size_t place, const FinishedCase& finished, Unsanitized& unsanitized,
              Results& results);
  void sanitize_at_the_end(const Unsanitized& unsanitized, Results& results);
  // All groups belong to one problem. An audit stops after the first case that it could audit.
  std::vector<CaseInProgress> run_problem(std::span<const InterleavedGroup> groups,
                                          const std::function<void(const Case&)>& announce);
  void sanitize(const std::vector<CaseToSanitize>& cases);
  void add_derived_facts(const Case& planned, CaseResult& result) const;

  RunOptions options_;
  Config config_;
  RunnerSettings settings_;
  std::unique_ptr<Executor> executor_;
  Catalog catalog_;
  Plan plan_;
  DeviceChoice choice_;
  Environment environment_;
  std::vector<Selected> selected_;
  std::set<const Case*> smallest_;
  Journal* journal_ = nullptr;
  bool has_any_case_ = false;
  bool is_idle_shard_ = false;
  std::vector<std::string> bad_inputs_;
};

}  // namespace gpuharness

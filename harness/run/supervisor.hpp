// A whole run: configs in, results out.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/config/plan.hpp"
#include "harness/run/further_checks.hpp"
#include "harness/run/options.hpp"
#include "harness/run/sanitizers.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {

class Supervisor {
 public:
  // Told of each case before it runs.
  using Progress =
      std::function<void(std::size_t number, std::size_t count, const std::string& id)>;

  // Reads and checks the configs, and looks for a GPU. Throws BadInput or Interrupted.
  explicit Supervisor(RunOptions options);

  [[nodiscard]] const std::vector<Selected>& selected() const { return selected_; }
  // In this shard or another.
  [[nodiscard]] bool has_any_case() const { return has_any_case_; }
  // Whether other shards got all the cases that this machine could run.
  [[nodiscard]] bool is_idle_shard() const { return is_idle_shard_; }

  // After an interrupt, the cases not reached are skipped.
  Results run(const Progress& progress);

  // Replaces those cases of a run's results, and the rivals that they take turns with, by what a
  // new process finds. A case that has failed stays so.
  void run_again(const std::set<std::string>& ids, const Progress& progress, Results& results);

  // Lets `change` alter how each case is timed from now on.
  void retime(const std::function<void(const std::string& id, TimingRule&)>& change) {
    for (Case& it : plan_.cases) {
      if (it.timing) change(it.id, *it.timing);
    }
  }
  [[nodiscard]] const RunOptions& options() const { return options_; }

  // For commands that run cases in their own way. The executor is started when it is asked for.
  [[nodiscard]] Job job_of(const Case& it) const;
  // Takes a job of the case, which has passed, through all the further checks and the sanitizers.
  [[nodiscard]] Outcome check_fully(const Case& it, const Job& job, const JobResult& result);
  Executor& executor();
  void dismiss() { executor_.reset(); }
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] const BenchSettings& settings() const { return settings_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }

  // Messages about input files that turned out to be bad while cases ran.
  [[nodiscard]] const std::vector<std::string>& bad_inputs() const { return bad_inputs_; }

 private:
  void look_for_gpu();
  void describe_devices();
  void run_heats(const std::vector<Heat>& heats, const Progress& progress, Results& results);
  // The heats are of one problem. An audit ends with the first case that serves it.
  std::vector<CaseInProgress> run_problem(std::span<const Heat> heats,
                                          const std::function<void(const Case&)>& announce);
  void sanitize(const std::vector<CaseToSanitize>& cases);
  CaseResult record(const Case& it, const Job& job, const JobResult& ran);
  void add_derived_facts(const Case& it, CaseResult& result) const;

  RunOptions options_;
  Config config_;
  BenchSettings settings_;
  Catalog catalog_;
  Plan plan_;
  DeviceChoice choice_;
  std::unique_ptr<Executor> executor_;
  Environment environment_;
  std::vector<Selected> selected_;
  std::set<const Case*> smallest_;
  bool has_any_case_ = false;
  bool is_idle_shard_ = false;
  std::vector<std::string> bad_inputs_;
};

}  // namespace gpuharness

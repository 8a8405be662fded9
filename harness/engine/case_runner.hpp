// Runs jobs in this process. A worker holds one; so does the supervisor under --in-process.
#pragma once

#include <memory>

#include "harness/engine/devices.hpp"
#include "harness/engine/job.hpp"
#include "harness/engine/prepared_problem.hpp"

namespace gpuharness {

using PhaseListener = std::function<void(Phase)>;

class CaseRunner final : public Executor {
 public:
  explicit CaseRunner(
      const RunnerSettings& settings, PhaseListener enter = [](Phase) {},
      const LoadedPlugins::Listener& on_loading = {});

  Catalog describe_plugins() override { return plugins_.catalog(); }
  OpenedProblem open_problem(const ProblemRequest& request) override;
  DeviceInfo device(BackendKind kind, bool with_limits) override;
  std::vector<JobResult> run_together(const std::vector<Job>& jobs) override;

 private:
  Devices::Opened& open(BackendKind kind);
  Backend& backend(BackendKind kind) { return *open(kind).backend; }
  const PreparedProblem& prepared(const Job& job, const Backend& backend);
  // `current` follows the job that is being worked on.
  void attempt(const std::vector<Job>& jobs, std::vector<JobResult>& results, std::size_t& current);

  RunnerSettings settings_;
  PhaseListener enter_;
  LoadedPlugins plugins_;
  std::optional<ReferenceCache> cache_;
  Devices own_devices_;
  Devices& devices_ = settings_.is_embedded ? devices_of_the_process() : own_devices_;
  std::unique_ptr<PreparedProblem> prepared_;
  std::size_t prepared_number_ = 0;
};

}  // namespace gpuharness

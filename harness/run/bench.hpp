// Runs jobs in this process. A worker holds one; so does the supervisor under --in-process.
#pragma once

#include <map>
#include <memory>

#include "harness/run/job.hpp"
#include "harness/run/prepared_problem.hpp"

namespace gpuharness {

class Bench final : public Executor {
 public:
  explicit Bench(const BenchSettings& settings, PhaseListener enter = [](Phase) {});

  DeviceInfo device(BackendKind kind, bool with_limits) override;
  JobResult run(const Job& job) override;

 private:
  Backend& backend(BackendKind kind);
  void attempt(const Job& job, JobResult& result);

  BenchSettings settings_;
  PhaseListener enter_;
  Catalog catalog_;
  std::map<BackendKind, std::unique_ptr<Backend>> backends_;
  std::unique_ptr<PreparedProblem> prepared_;
  std::size_t prepared_number_ = 0;
  bool gpu_has_faulted_ = false;
};

}  // namespace gpuharness

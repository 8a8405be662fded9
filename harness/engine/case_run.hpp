// One case, from its set-up to its verdict.
#pragma once

#include "harness/engine/diagnosis.hpp"
#include "harness/engine/job.hpp"
#include "harness/engine/output_checker.hpp"
#include "harness/engine/ready_variant.hpp"

namespace gpuharness {

// It fills in the result as it learns, and each step throws if the case does not pass.
class CaseRun {
 public:
  CaseRun(const Job& job, const LoadedVariant& variant, const PreparedProblem& prepared,
          Backend& backend, JobResult& result);

  // Makes the checked launches of the job's task.
  void check();

  // For the timer. It refers to this object.
  [[nodiscard]] TimedVariant for_timer();
  // Keeps the timing, unless it is too good to be true.
  void accept(Timed timed);

  // One launch, with nothing else around it, between the start and the stop of a profiler.
  void capture();

  void dump();
  // Dumps, and gives the failure with its cause, if that can be found.
  [[nodiscard]] CaseFailure explain(const CaseFailure& failure);

 private:
  void launch_decoy();
  void check_only_launch();
  void check_in_full();
  void add_defences_of_every_launch();
  void launch_and_judge(std::byte poison, const std::string& when, bool is_last_chance = false);
  void check_stream_order(const std::string& when);
  void check_beside_competitor(const std::string& when);
  void check_that_all_is_written();
  void check_surroundings();
  void judge(std::byte poison, const std::string& when, bool is_last_chance = false);
  [[nodiscard]] bool has_left_work_running();

  const Job& job_;
  const LoadedVariant& variant_;
  const PreparedProblem& prepared_;
  Backend& backend_;
  JobResult& result_;
  std::size_t threads_at_first_;
  Workspace workspace_;
  ReadyVariant ready_;
  OutputChecker checker_;
  bool waits_for_gpu_;
  double launch_call_s_ = 0;                   // how long the last plain launch took to return
  std::optional<std::uint64_t> decoy_digest_;  // of the outputs, if the decoy launch changed them
  std::optional<WrongLaunch> wrong_launch_;    // one whose outputs were wrong
};

}  // namespace gpuharness

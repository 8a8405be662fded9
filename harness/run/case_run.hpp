// One case, from its set-up to its verdict.
#pragma once

#include "harness/run/job.hpp"
#include "harness/run/output_checker.hpp"
#include "harness/run/ready_variant.hpp"

namespace gpuharness {

// It fills in the result as it learns, and each step throws if the case does not pass.
class CaseRun {
 public:
  CaseRun(const Job& job, const Variant& variant, const PreparedProblem& prepared, Backend& backend,
          JobResult& result);

  // Rehearses on other data, then launches twice for each `repeat`.
  void check();

  // For the timer. It refers to this object.
  [[nodiscard]] Subject subject();
  // Keeps the timing, unless it is too good to be true.
  void accept(const Timed& timed);

  // One launch, with nothing else around it, between the start and the stop of a profiler.
  void capture();

  void dump();
  // Dumps, and gives the failure with its cause, if that can be found.
  [[nodiscard]] CaseFailure explain(const CaseFailure& failure);

 private:
  void rehearse();
  void check_surroundings();
  void judge(std::byte poison, const std::string& when);
  [[nodiscard]] bool has_left_work_running();

  const Job& job_;
  const Variant& variant_;
  const PreparedProblem& prepared_;
  Backend& backend_;
  JobResult& result_;
  std::size_t threads_at_first_;
  Workspace workspace_;
  ReadyVariant ready_;
  OutputChecker checker_;
  std::optional<std::uint64_t> rehearsed_;  // the outputs' digest, if the rehearsal changed them
  std::optional<std::byte> failed_under_;   // the poison of a launch whose outputs were wrong
};

}  // namespace gpuharness

// What the supervisor asks of whoever runs the cases.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/loader/problem.hpp"
#include "harness/measure/stopping_rule.hpp"
#include "harness/report/records.hpp"
#include "harness/validate/placement.hpp"

namespace gpuharness {

struct BenchSettings {
  std::vector<std::string> plugins;  // beside the built-in ones
  std::int64_t seed = 0;
  std::optional<int> gpu;
  int local_rank = 0;  // see RunOptions
  bool guard_pages = false;
};

struct Job {
  std::string id;
  ProblemRequest problem;
  std::size_t problem_number = 0;  // jobs with the same number share inputs and reference
  std::string variant;
  Named<std::int64_t> knobs;
  std::int64_t repeat = 1;
  std::optional<TimingRule> timing;
  std::optional<std::string> dump_folder;
  bool audit = false;    // once the case has passed
  bool capture = false;  // likewise
  Placement placement = Placement::banded;
};

struct JobResult {
  Outcome outcome;
  bool is_bad_input = false;  // the user's file or value is the cause
  bool is_tainted = false;    // the process that ran it should run no other
};

enum class Phase : std::uint8_t { start, inputs, reference, set_up, check, timing, capture };

// NVTX ranges, and what a crash is blamed on.
constexpr auto words_of(Phase /*unused*/) {
  return std::array{"start", "inputs", "reference", "set-up", "check", "timing", "capture"};
}

class Executor {
 public:
  virtual ~Executor() = default;

  // Throws NoDevice or BadInput.
  virtual DeviceInfo device(BackendKind backend, bool with_limits) = 0;

  // The jobs are of one problem and one backend, and their timed samples take turns. Whatever goes
  // wrong is in the results. The first failure ends them all: the others are then skipped, unless
  // the culprit is unknown, when all share its result.
  virtual std::vector<JobResult> run_together(const std::vector<Job>& jobs) = 0;

  JobResult run(const Job& job) { return run_together({job}).at(0); }
};

}  // namespace gpuharness

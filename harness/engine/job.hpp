// What the supervisor asks of whoever runs the cases.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/common/installation.hpp"
#include "harness/engine/random_source.hpp"
#include "harness/loader/problem.hpp"
#include "harness/measure/stopping_rule.hpp"
#include "harness/results/records.hpp"
#include "harness/validate/comparison.hpp"
#include "harness/validate/input_sets.hpp"
#include "harness/validate/placement.hpp"

namespace gpuharness {

// The argument that makes the gpuharness program a worker.
inline constexpr const char* worker_argument = "--worker";

// The gpuharness program, or Python if one of the plugins is a script.
std::vector<std::string> worker_command_for(const std::vector<std::string>& plugins);

struct RunnerSettings {
  std::vector<std::string> plugins;  // beside the built-in ones
  std::int64_t seed = 0;
  std::optional<int> gpu;
  int local_rank = 0;  // without `gpu` it chooses one, modulo their number
  // What starts a worker. Any program will do that then serves as worker/worker.hpp describes.
  std::vector<std::string> worker_command = worker_command_for(plugins);
  // The run is one of many inside a user's program. It has no built-in plugins, and leaves its
  // devices open.
  bool is_embedded = false;
  bool uses_cache = true;  // of references
};

enum class Task : std::uint8_t {
  full_check,   // the checked launches with their defences, then the timing
  one_launch,   // one checked launch
  only_launch,  // likewise, for a case that gets no other and no diagnosis
  after_decoy,  // a launch on other data, then a checked one
  unjudged      // one launch and no reference, for a sanitizer to watch
};

constexpr auto words_of(Task /*unused*/) {
  return std::array{"full_check", "one_launch", "only_launch", "after_decoy", "unjudged"};
}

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
  Task task = Task::full_check;
  InputSet input_set = InputSet::declared;
  Draw draw = Draw::checked;
  std::vector<std::uint64_t> passed_digests;  // of outputs that need no second judging
};

struct JobResult {
  Outcome outcome;
  bool is_bad_input = false;       // the user's file or value is the cause
  bool is_tainted = false;         // the process that ran it should run no other
  bool made_stray_access = false;  // it crashed by touching memory that is not mapped
  bool was_prepared = false;       // its inputs and its reference were made
  bool has_input_sets = false;     // the operation's generator follows them
  bool is_python = false;          // the operation is, so advice is given in Python
  bool ignored_the_decoy = false;  // other data gave the same outputs
  double launch_s = 0;             // of a checked launch, on the host's clock
  Named<ZeroCheck> zero_check;     // of each output
  std::vector<std::string> unfilled_inputs;
  std::vector<std::uint64_t> passed_digests;
};

enum class Phase : std::uint8_t { start, inputs, reference, set_up, check, timing, capture };

// NVTX ranges, and what a crash is blamed on.
constexpr auto words_of(Phase /*unused*/) {
  return std::array{"start", "inputs", "reference", "set-up", "check", "timing", "capture"};
}

class Executor {
 public:
  virtual ~Executor() = default;

  // These throw BadInput.
  virtual Catalog describe_plugins() = 0;
  virtual OpenedProblem open_problem(const ProblemRequest& request) = 0;

  // Throws NoDevice or BadInput.
  virtual DeviceInfo device(BackendKind backend, bool with_limits) = 0;

  // The jobs are of one problem and one backend, and their timed samples take turns. Whatever goes
  // wrong is in the results. The first failure ends them all: the others are then skipped, unless
  // the culprit is unknown, when all share its result.
  virtual std::vector<JobResult> run_together(const std::vector<Job>& jobs) = 0;

  JobResult run(const Job& job) { return run_together({job}).at(0); }
};

}  // namespace gpuharness

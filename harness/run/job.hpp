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

namespace gpuharness {

struct BenchSettings {
  std::vector<std::string> plugins;  // beside the built-in ones
  std::int64_t seed = 0;
  int gpu = 0;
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
  bool audit = false;  // once the case has passed
};

struct JobResult {
  Outcome outcome;
  bool is_bad_input = false;  // the user's file or value is the cause
  bool is_tainted = false;    // the process that ran it should run no other
};

enum class Phase : std::uint8_t { start, inputs, reference, set_up, check, timing };

// NVTX ranges, and what a crash is blamed on.
constexpr auto words_of(Phase /*unused*/) {
  return std::array{"start", "inputs", "reference", "set-up", "check", "timing"};
}

class Executor {
 public:
  virtual ~Executor() = default;

  // Throws NoDevice or BadInput.
  virtual DeviceInfo device(BackendKind backend, bool with_limits) = 0;

  // Whatever goes wrong in the case is in the result.
  virtual JobResult run(const Job& job) = 0;
};

}  // namespace gpuharness

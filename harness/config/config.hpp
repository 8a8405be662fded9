// A config as it is written, with the place of everything that a message may need to point at.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/common/device.hpp"
#include "harness/loader/problem_request.hpp"
#include "harness/measure/stopping_rule.hpp"
#include "harness/validate/input_sets.hpp"

namespace gpuharness {

enum class DeviceChoice : std::uint8_t { automatic, cuda, host };

// In the order of DeviceChoice.
inline const std::vector<std::string> device_choices{"auto", "cuda", "host"};

// Some text, and its "file:line:column".
struct SourceText {
  std::string text;
  std::string place;
};

// A parameter, knob or input, with the values that it takes in turn.
struct Axis {
  SourceText name;
  std::vector<SourceText> values;
};

struct Requirement {
  std::string place;
  std::optional<SourceText> variant;  // none: every variant of the benchmark
  std::optional<std::string> gpu;
  std::optional<SourceText> speedup_over;
  std::optional<double> at_least;
  std::optional<double> fraction_at_least;
  std::optional<double> time_at_most_s;
  std::optional<double> bound_used_at_most;

  [[nodiscard]] bool needs_timing() const {
    return at_least || fraction_at_least || time_at_most_s;
  }
};

// For expected outputs that come from files or from a trusted variant.
struct WrittenTolerance {
  std::string place;
  std::optional<double> rtol;
  std::optional<double> atol;
};

struct Benchmark {
  SourceText op;
  std::filesystem::path folder;      // of the file that holds it
  std::vector<SourceText> variants;  // empty: all
  std::optional<BackendKind> when;
  std::vector<Axis> params;
  std::vector<Axis> inputs;
  std::vector<Axis> knobs;
  std::vector<Axis> expected;
  std::vector<std::pair<SourceText, NamedDistribution>> distributions;
  std::optional<std::string> against;  // the trusted variant that --against names
  std::optional<WrittenTolerance> tolerance;
  std::vector<std::vector<SourceText>> zips;
  std::vector<Requirement> requirements;
  std::int64_t repeat = 1;
  std::optional<TimingRule> timing = TimingRule{};  // none: check only
  std::optional<std::set<InputSet>> input_sets;     // none: the default ones
};

struct Config {
  std::vector<std::filesystem::path> files;    // all that were read
  std::vector<std::filesystem::path> plugins;  // as LoadedPlugins takes them
  std::optional<DeviceChoice> device;
  std::optional<std::int64_t> seed;
  std::vector<Benchmark> benchmarks;
};

// Reads the files and all that they include. A file's `device` and `seed` replace those of the
// files that it includes or follows. builtin:NAME is an installed config. Throws BadInput.
Config read_configs(const std::vector<std::filesystem::path>& files);

[[noreturn]] void refuse_at(const std::string& place, const std::string& message);

}  // namespace gpuharness

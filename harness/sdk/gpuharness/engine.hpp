// gpuharness inside your own tests and benchmarks. Link gpuharness::engine. docs/library.md is the
// guide. Kernels still run in a worker process, so a crash or a hang ends only its case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace gh {

// NOLINTBEGIN(readability-redundant-member-init): `= {}` lets an initialiser leave the member out

// Each is the option of `gpuharness run` that has the same name.
struct Cases {
  std::string config;
  std::vector<std::string> filter = {};
  std::vector<std::string> set = {};
  std::vector<std::string> plugin = {};
  std::optional<std::string> against = std::nullopt;
  std::optional<std::string> device = std::nullopt;
  std::optional<std::int64_t> seed = std::nullopt;
};

// NOLINTEND(readability-redundant-member-init)

// Its text is the diagnosis of every case that did not pass.
struct CheckFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Checks the cases as `gpuharness run --check-only` does. Throws CheckFailed if one fails or is
// inconclusive, or if none could run. A bad config throws another std::runtime_error.
void check(const Cases& cases);

struct Measurement {
  enum class Status : std::uint8_t { passed, failed, skipped };

  Status status = Status::skipped;
  std::string message;  // why it did not pass, or how its check was limited
  double seconds = 0;   // the median of the cold-cache samples
  std::size_t samples = 0;
  double bytes_per_s = 0;
  double items_per_s = 0;
  double tolerance_used = 0;  // the largest error, as a share of its tolerance
};

// Checks and times cases one at a time.
class Engine {
 public:
  // Reads the config and looks for a GPU. Throws std::runtime_error.
  explicit Engine(const Cases& cases);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // The ids of the cases that the config times.
  [[nodiscard]] std::vector<std::string> timed_cases() const;

  // Each call checks the case anew and, if it passes, takes new samples.
  Measurement measure(const std::string& id);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gh

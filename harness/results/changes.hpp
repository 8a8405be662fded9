// What changed between a baseline and a run.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/results/revision.hpp"

namespace gpuharness {

// In the order in which reports list them: the first four fail the gate.
enum class Change : std::uint8_t {
  newly_failing,  // also a new case that fails
  slower,
  other_method,  // the two runs timed it by different methods, so its speed is not guarded
  vanished,      // it passed, and is now missing or skipped
  too_noisy,
  still_failing,
  faster,
  fixed,
  added,
  same,
  untimed,  // it passed both times, and at least one has no timing
};

constexpr auto words_of(Change /*unused*/) {
  return std::array{"newly_failing", "slower",        "other_method", "vanished",
                    "too_noisy",     "still_failing", "faster",       "fixed",
                    "new",           "same",          "untimed"};
}

struct CaseChange {
  std::string id;
  Change verdict = Change::untimed;
  std::optional<double> before_s;  // medians
  std::optional<double> after_s;
  std::optional<std::array<double, 2>> ratio_ci95;  // of after over before
  std::optional<double> p_value;                    // of this case alone
  std::optional<double> bound_used_before;
  std::optional<double> bound_used_after;
  bool less_accurate = false;  // it passes, but uses much more of its tolerance
  std::vector<double> before_samples_s;

  [[nodiscard]] bool fails() const { return verdict <= Change::vanished; }

  [[nodiscard]] bool is_notable() const { return verdict < Change::added || less_accurate; }
};

struct BaselineRun {
  std::string commit;
  bool dirty = false;
  std::string started;
  std::optional<std::string> gpu;
  std::optional<Revision> revision;
};

struct Changes {
  BaselineRun baseline;
  double threshold = 0;
  double floor_s = 0;  // the smallest in use: each timing method has its own
  bool subset = false;
  std::uint64_t in_common = 0;  // cases that ran both times
  std::uint64_t left_out = 0;   // of the baseline's passed cases, by a subset
  std::vector<std::string> warnings;
  std::vector<CaseChange> cases;  // in the run's order, then those that it lacks

  [[nodiscard]] std::size_t count(Change verdict) const {
    return static_cast<std::size_t>(std::ranges::count(cases, verdict, &CaseChange::verdict));
  }

  // A gate that compares nothing guards nothing.
  [[nodiscard]] bool fails() const {
    return in_common == 0 || std::ranges::any_of(cases, &CaseChange::fails);
  }
};

}  // namespace gpuharness

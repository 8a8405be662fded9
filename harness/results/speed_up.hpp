// The case against which another's speed is stated.
#pragma once

#include <optional>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

struct SpeedUp {
  const CaseResult* over;
  double ratio;
};

// For each timed case: over its problem's fastest vendor variant, else over its baseline variant,
// as it comes if that ran. The cases of one problem must be adjacent.
std::vector<std::optional<SpeedUp>> speed_ups(const std::vector<const CaseResult*>& cases);
std::vector<std::optional<SpeedUp>> speed_ups(const Results& results);

}  // namespace gpuharness

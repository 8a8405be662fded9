// Whether two sets of timing samples differ.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

namespace gpuharness {

struct ShiftRule {
  double threshold;  // the smallest change that counts, as a fraction of the earlier median
  double floor_s;    // the offset that two processes may have, which their samples do not show
  double level;      // the significance level
};

enum class ShiftVerdict : std::uint8_t { too_noisy, slower, faster, same };

struct Shift {
  ShiftVerdict verdict = ShiftVerdict::too_noisy;
  std::optional<std::array<double, 2>> ratio_ci95;
  std::optional<double> p_value;
};

// The samples are in the order in which they were taken.
Shift judge_shift(std::span<const double> before, std::span<const double> after,
                  const ShiftRule& rule);

}  // namespace gpuharness

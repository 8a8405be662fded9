// Order statistics of timing samples. Each function throws std::invalid_argument on no samples.
#pragma once

#include <array>
#include <span>

namespace gpuharness {

double median(std::span<const double> samples);

// A confidence interval of at least 95% for the median, whatever the distribution. It needs six or
// more independent samples. Both of its ends are samples.
std::array<double, 2> median_interval(std::span<const double> samples);

}  // namespace gpuharness

// Order statistics of timing samples. Each function throws std::invalid_argument on no samples.
#pragma once

#include <array>
#include <span>

namespace gpuharness {

double median(std::span<const double> samples);

// Holds the true median with a chance of at least 95%, whatever the distribution, if the samples
// are independent and there are at least six. Both ends are samples.
std::array<double, 2> median_interval(std::span<const double> samples);

}  // namespace gpuharness

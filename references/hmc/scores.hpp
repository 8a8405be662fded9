// Tests of a sample against a known value. Each returns a score, and throws std::runtime_error if
// that is above 5. A normal score passes 5 with the chance 5.7e-7. A unit that is estimated from
// the sample makes the score Student's, and is widened until it has that chance too.
#pragma once

#include <span>
#include <string>

#include "references/hmc/records.hpp"

namespace references::hmc {

double mean_of(std::span<const double> values);
Reals squares_about(Reals values, double centre);

// `unit` is the known standard error of `value`.
double require_near(const std::string& what, double value, double wanted, double unit);

// The mean of a correlated series is `wanted`.
double require_mean(const std::string& what, const Reals& series, double wanted);

// `value` could be one more draw from the normal distribution that a correlated series samples.
double require_typical(const std::string& what, const Reals& series, double value);

}  // namespace references::hmc

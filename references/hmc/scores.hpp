// Tests of a sample against a known value. Each returns a score in standard errors, and throws
// runtime_error if it is above 5. A normal score exceeds 5 with probability 5.7e-7. A standard
// error that is estimated from the sample is widened by Student's t, to keep that probability.
#pragma once

#include <span>
#include <string>

#include "references/hmc/records.hpp"

namespace references::hmc {

double mean_of(std::span<const double> values);
Reals squares_about(Reals values, double centre);

// `unit` is the known standard error of `value`.
double require_near(const std::string& what, double value, double wanted, double unit);

// Tests that the mean of a correlated series is `wanted`.
double require_mean(const std::string& what, const Reals& series, double wanted);

// Tests that `value` is a plausible draw from the normal distribution that a correlated series
// samples.
double require_typical(const std::string& what, const Reals& series, double value);

}  // namespace references::hmc

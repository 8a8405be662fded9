#include "references/hmc/scores.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "references/hmc/convergence.hpp"

namespace references::hmc {
namespace {

constexpr double max_standard_errors = 5;
constexpr std::size_t batches = 20;

// Without this minimum, a chain that hardly moves would get an unlimited tolerance.
constexpr double min_effective_draws = 10;

double deviation_of(const Reals& values) {
  return std::sqrt(mean_of(squares_about(values, mean_of(values))));
}

double student_widening(double freedom) {
  const double tail = cdf(boost::math::normal{}, -max_standard_errors);
  return -quantile(boost::math::students_t{freedom}, tail) / max_standard_errors;
}

}  // namespace

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

Reals squares_about(Reals values, double centre) {
  for (double& value : values) value = (value - centre) * (value - centre);
  return values;
}

double require_near(const std::string& what, double value, double wanted, double unit) {
  const double score = value == wanted ? 0 : std::abs(value - wanted) / unit;
  if (score <= max_standard_errors) return score;
  throw std::runtime_error{fmt::format("{} is {:.6g}, not {:.6g} within {:.3g}", what, value,
                                       wanted, max_standard_errors * unit)};
}

// The means of long batches are nearly independent.
double require_mean(const std::string& what, const Reals& series, double wanted) {
  const std::size_t length = series.size() / batches;
  Reals means(batches);
  for (std::size_t i = 0; i < batches; ++i) means[i] = mean_of({&series[i * length], length});
  return require_near(what, mean_of(means), wanted,
                      student_widening(batches - 1) * deviation_of(means) / std::sqrt(batches - 1));
}

// Given n draws with root mean square deviation s, a further draw lies at s sqrt((n + 1) / (n - 1))
// t from their mean, where t has Student's distribution with n - 1 degrees of freedom.
double require_typical(const std::string& what, const Reals& series, double value) {
  const double n = std::fmax(effective_sample_size(series), min_effective_draws);
  return require_near(
      what, mean_of(series), value,
      student_widening(n - 1) * deviation_of(series) * std::sqrt((n + 1) / (n - 1)));
}

}  // namespace references::hmc

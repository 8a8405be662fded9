#include "harness/stats/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <stdexcept>
#include <vector>

namespace gpuharness {
namespace {

std::vector<double> sorted(std::span<const double> samples) {
  if (samples.empty()) throw std::invalid_argument{"no samples"};
  std::vector<double> copy{samples.begin(), samples.end()};
  std::ranges::sort(copy);
  return copy;
}

}  // namespace

double median(std::span<const double> samples) {
  const std::vector<double> ordered = sorted(samples);
  return (ordered[(ordered.size() - 1) / 2] + ordered[ordered.size() / 2]) / 2;
}

// The number of samples below the true median is binomial. An interval that leaves out k samples at
// each end misses the median with probability 2 P(number <= k).
std::array<double, 2> median_interval(std::span<const double> samples) {
  const std::vector<double> ordered = sorted(samples);
  const boost::math::binomial below{static_cast<double>(ordered.size()), 0.5};
  std::size_t left_out = (ordered.size() - 1) / 2;
  while (left_out > 0 && cdf(below, static_cast<double>(left_out)) > 0.025) --left_out;
  return {ordered[left_out], ordered[ordered.size() - 1 - left_out]};
}

}  // namespace gpuharness

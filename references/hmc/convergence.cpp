#include "references/hmc/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "references/hmc/scores.hpp"

namespace references::hmc {

// Geyer's initial positive sequence. In a reversible chain the sums
// of adjacent autocovariances are positive, so the first that is not marks the start of the noise.
double effective_sample_size(Reals series) {
  const double mean = mean_of(series);
  for (double& value : series) value -= mean;
  const auto products = [&](std::ptrdiff_t lag) {
    return std::inner_product(series.begin() + lag, series.end(), series.begin(), 0.0);
  };
  double total = -products(0);
  for (std::ptrdiff_t lag = 0; lag + 1 < std::ssize(series); lag += 2) {
    const double pair = products(lag) + products(lag + 1);
    if (pair <= 0) break;
    total += 2 * pair;
  }
  return static_cast<double>(series.size()) * products(0) / std::max(total, products(0));
}

// With n draws in a half, the whole variance is (n - 1) / n of that within a half, plus the
// variance of the halves' two means.
double split_r_hat(const Reals& series) {
  const auto length = std::ssize(series) / 2;
  const Reals first(series.begin(), series.begin() + length);
  const Reals second(series.end() - length, series.end());
  const auto mean_square = [](const Reals& half) {
    return mean_of(squares_about(half, mean_of(half)));
  };
  const auto n = static_cast<double>(length);
  const double squares = (mean_square(first) + mean_square(second)) / 2;
  const double between = std::pow(mean_of(first) - mean_of(second), 2) / 2;
  return std::sqrt((squares + between) / (squares * n / (n - 1)));
}

}  // namespace references::hmc

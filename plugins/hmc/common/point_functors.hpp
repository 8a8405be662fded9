// Small functors on positions and momenta in real space.
#pragma once

#include "plugins/hmc/common/device/totals.hpp"
#include "plugins/hmc/operation/sizes.hpp"

namespace hmc {

struct Energy {
  double h;
  double log_likelihood;
};

template <class T>
constexpr T& scalar_of(const Point<T*>& point, const Sizes& sizes, unsigned i) {
  if (i < sizes.first_sigma()) return point.beta[i];
  return i < sizes.first_rho() ? point.sigma[i - sizes.first_sigma()]
                               : point.rho[i - sizes.first_rho()];
}

struct GatherScalars {
  Sizes sizes;
  Point<const float*> from;
  float* to;

  GH_HOST_DEVICE void operator()(unsigned i) const { to[i] = scalar_of(from, sizes, i); }
};

struct ScatterScalars {
  Sizes sizes;
  const float* from;
  Point<float*> to;

  GH_HOST_DEVICE void operator()(unsigned i) const { scalar_of(to, sizes, i) = from[i]; }
};

// y += factor x
struct AddScaled {
  float factor;
  const float* x;
  float* y;

  GH_HOST_DEVICE void operator()(unsigned i) const { y[i] += factor * x[i]; }
};

struct SumSquares {
  static constexpr unsigned per_thread = 8;

  static Totals<1> totals(const gh::Setup& setup, unsigned count) {
    return {setup, 1, gh::blocks(count, per_thread)};
  }

  GH_HOST_DEVICE Sums<1> operator()(unsigned /*only row*/, unsigned item) const {
    const auto stride = static_cast<unsigned>(gh::ceil_div(count, per_thread));
    double sum = 0;
    for (unsigned n = 0; n < per_thread; ++n) {
      const double value = item + n * stride < count ? values[item + n * stride] : 0;
      sum += value * value;
    }
    return {sum};
  }

  const float* values;
  unsigned count;
};

}  // namespace hmc

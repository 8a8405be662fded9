// Variants of the two sums that know the system only by its constant inputs, as a user's would.
#include <array>
#include <cmath>
#include <numeric>

#include "gpuharness/plugin.hpp"

namespace {

// `row` is n, cutoff, cusp and the parameters.
double functor_at(const double* row, double r) {
  if (r >= row[1]) return 0;
  const double h = row[1] / (row[0] + 1);
  const auto c = [&](int k) {
    if (k == 0) return row[4] - 2 * h * row[2];
    return k <= row[0] ? row[2 + k] : 0;
  };
  const int k = static_cast<int>(r / h);
  const double t = r / h - k;
  const double s = 1 - t;
  return (c(k) * s * s * s + c(k + 1) * (4 - 3 * t * t * (1 + s)) +
          c(k + 2) * (4 - 3 * s * s * (1 + t)) + c(k + 3) * t * t * t) /
         6;
}

using Vector = std::array<double, 3>;

// Subtracts whole lattice vectors until none makes d shorter.
Vector shortened(Vector d, const double* lattice) {
  for (int unchanged = 0, k = 0; unchanged < 3; k = (k + 1) % 3) {
    const double* const edge = lattice + 3 * k;
    const double steps = std::rint(std::inner_product(edge, edge + 3, d.begin(), 0.0) /
                                   std::inner_product(edge, edge + 3, edge, 0.0));
    for (int axis = 0; axis < 3; ++axis) d[axis] -= steps * edge[axis];
    unchanged = steps == 0 ? unchanged + 1 : 0;
  }
  return d;
}

// Over the 125 nearest cells.
template <class Real>
double with_images(const double* row, const double* lattice, const float* x, const Real* y) {
  const Vector near =
      shortened({double{x[0]} - y[0], double{x[1]} - y[1], double{x[2]} - y[2]}, lattice);
  double sum = 0;
  for (int image = 0; image < 125; ++image) {
    const std::array cells{image % 5 - 2, image / 5 % 5 - 2, image / 25 - 2};
    Vector d = near;
    for (int axis = 0; axis < 3; ++axis) {
      for (int vector = 0; vector < 3; ++vector)
        d[axis] += cells[vector] * lattice[3 * vector + axis];
    }
    sum += functor_at(row, std::hypot(d[0], d[1], d[2]));
  }
  return sum;
}

// For one walker.
template <bool two_body>
gh::Launcher rival_sum(gh::Setup& setup) {
  const auto electrons = setup.input<float>("electrons");
  const auto sum = setup.output<float>("sum");
  const auto lattice = setup.constant(setup.input<double>("lattice"));
  const auto spins = setup.constant(setup.input<int>("spins"));
  const auto ions = setup.constant(setup.input<double>("ions"));
  const auto rows = setup.constant(setup.input<double>("functors"));
  const std::size_t width = setup.input_shape("functors")[1];
  return [=](gh::Launch& on) {
    const std::size_t up = spins[0];
    double total = 0;
    for (std::size_t i = 0; i < up + spins[1]; ++i) {
      const float* x = on[electrons] + 3 * i;
      for (std::size_t j = 0; two_body && j < i; ++j) {
        const std::size_t down = (i < up ? 0 : 1) + (j < up ? 0 : 1);
        total += with_images(&rows[width * down], lattice.data(), x, on[electrons] + 3 * j);
      }
      for (std::size_t j = 0; !two_body && j < ions.size(); j += 4) {
        total += with_images(&rows[width * static_cast<std::size_t>(ions[j + 3])], lattice.data(),
                             x, &ions[j]);
      }
    }
    *on[sum] = static_cast<float>(total);
  };
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "rival_jastrow") {
  plugin.extend("spline/two_body_sum").host("rival", rival_sum<true>);
  plugin.extend("spline/one_body_sum").host("rival", rival_sum<false>);
}

// The operations whose tolerances follow from counting roundings.
#include <cmath>
#include <limits>

#include "plugins/hmc/check/depths.hpp"
#include "plugins/hmc/check/expectations.hpp"
#include "plugins/hmc/check/reference_inputs.hpp"

namespace hmc {
namespace {

ref::Reals absolute(ref::Reals values) {
  for (double& value : values) value = std::abs(value);
  return values;
}

ref::Reals on_box(const ref::Data& data, ref::Values grids) {
  ref::Reals boxes(data.fields * data.voxels());
  gh::parallel_for(boxes.size(), [&](std::size_t i) {
    boxes[i] = grids[i / data.voxels() * data.sites() + data.site_of(i % data.voxels())];
  });
  return boxes;
}

}  // namespace

// A product and a sum. The product may be subnormal.
void expect(const Update& op, gh::Reference& reference) {
  const ref::Values x = finite_view(reference[op.x], "x");
  const ref::Values y = finite_view(reference[op.y], "y");
  reference.derived(op.y);
  gh::parallel_for(x.size(), [&](std::size_t i) {
    const double change = op.time * x[i];
    reference.expect(op.y, i, y[i] + change,
                     gh::roundings<float>(2) * (std::abs(y[i]) + std::abs(change)) +
                         std::numeric_limits<float>::denorm_min());
  });
}

// The output is a double, but the sum may be computed in float32. That tolerance could hide a fault
// in a long sum, so two input sets test for it: the sum of `integers` is exact, and the sum of
// `spike` has only two terms.
void expect(const Kinetic& op, gh::Reference& reference) {
  const std::span<const float> momentum = reference[op.momentum];
  finite_view(momentum, "p_gamma");
  reference.expect_dot<float>(op.sum, 0, momentum, momentum, {.depth = max_kinetic_depth});
}

// An absolute error in an exponent is a relative error in the exponential. The spatial effect has
// one product and sum per field, and up to 4 more roundings for sigma and a change of base. z .
// beta has one per covariate. The exponentials themselves, and a short float32 sum of them, add at
// most 32.
void expect(const RandomEffects& op, gh::Reference& reference) {
  const ref::Data data = data_of(op, reference);
  const ref::Reals field = on_box(data, finite_view(reference[op.field], "field"));
  const ref::Reals beta = finite(reference[op.beta], "beta");
  const ref::Reals sigma = finite(reference[op.sigma], "sigma");
  ref::Data sized = data;
  sized.z = absolute(data.z);
  const ref::Reals field_size = absolute(field);
  const ref::Reals sigma_size = absolute(sigma);
  const double in_level = gh::roundings<float>(op.sizes.covariates + 1);
  const double in_effect = gh::roundings<float>(op.sizes.fields + 4);

  reference.derived(op.expected);
  reference.derived(op.rate);
  ref::Reals expected(data.studies());
  ref::Reals tolerance(data.studies());
  gh::parallel_ranges(data.studies(), 1, [&](std::size_t i, std::size_t) {
    const double level = ref::study_level(data, beta, i);
    const double level_error =
        in_level * ref::linear_predictor(sized, absolute(beta), i) + gh::roundings<float>(32);
    for (const std::size_t voxel : data.mask) {
      const double term = level * std::exp(ref::spatial_effect(data, sigma, field, i, voxel));
      const double effect_size = ref::spatial_effect(sized, sigma_size, field_size, i, voxel);
      expected[i] += term;
      tolerance[i] += term * std::expm1(level_error + in_effect * effect_size);
    }
    reference.expect(op.expected, i, expected[i], tolerance[i]);
  });

  const ref::Reals rates = ref::alpha_conditionals(data, expected).rate;
  ref::Reals rate_errors(rates.size(), 0);
  for (std::size_t i = 0; i < data.studies(); ++i) rate_errors[data.publication[i]] += tolerance[i];
  for (std::size_t p = 0; p < rates.size(); ++p) {
    require_float_range(rate_errors[p]);
    reference.expect(op.rate, p, rates[p],
                     rate_errors[p] + gh::roundings<double>(op.sizes.studies + 1) * rates[p]);
  }
}

// Everything is in double, where sigma * u is exact. `size` is the sum of the absolute values of
// b's terms. A sum passes through 3 roundings and a square through 6. The reference rounds as
// often, which doubles the tolerance.
void expect(const Accumulate& op, gh::Reference& reference) {
  const ref::Data data = data_of(op.sizes);
  const ref::Reals beta = finite(reference[op.beta], "beta");
  const ref::Reals sigma = finite(reference[op.sigma], "sigma");
  const ref::Values field = finite_view(reference[op.field], "field");
  const ref::Reals maps = ref::coefficient_maps(beta, sigma, field, op.differences);
  reference.derived(op.sum);
  reference.derived(op.sum_of_squares);
  gh::parallel_for(maps.size(), [&](std::size_t i) {
    double size = 0;
    for (std::size_t k = 0; k < data.fields; ++k) {
      size += std::abs(beta[k]) + std::abs(sigma[k] * field[k * data.sites() + i % data.sites()]);
    }
    const double sum = reference[op.sum][i];
    const double squares = reference[op.sum_of_squares][i];
    reference.expect(op.sum, i, sum + maps[i], gh::roundings<double>(6) * (std::abs(sum) + size));
    reference.expect(op.sum_of_squares, i, squares + maps[i] * maps[i],
                     gh::roundings<double>(12) * (std::abs(squares) + size * size));
  });
}

}  // namespace hmc

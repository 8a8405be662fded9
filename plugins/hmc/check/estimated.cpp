// The operations that use Fourier transforms. No useful error bound can be derived for them. So the
// reference is rerun with injected errors of float32 size, and the tolerance is a multiple of the
// spread, which is the largest change of the result.
#include <cmath>

#include "plugins/hmc/check/depths.hpp"
#include "plugins/hmc/check/expectations.hpp"
#include "plugins/hmc/check/reference_inputs.hpp"

namespace hmc {
namespace {

// Sets the expected values and tolerances of an operation's outputs. Call `expect` for them in the
// order in which the computation returns its results.
class Estimates {
 public:
  Estimates(const gh::Reference& reference, const Sizes& sizes, std::size_t evaluations,
            const ref::Computation& compute)
      : reference_{reference},
        depth_{static_cast<double>(float_spectrum_depth(sizes))},
        spreads_{refusing_bad_grids(
            [&] { return ref::spreads_of(compute, evaluations * sizes.sites()); })} {}

  // The spread from float32 eigenvalues is expressed as the error of a sum. It then grows with the
  // depth that a variant declares, and the largest depth gets all of it. A result may have more
  // values than the output, and those only widen the spread. Each value's tolerance also includes
  // `roundings` roundings of the value, and the absolute amount `further`.
  template <class T>
  void expect(gh::Output<T> output, double roundings = 4, double further = 0) {
    const ref::Spread spread = std::move(spreads_.at(next_++));
    require_float_range(spread.arithmetic + spread.eigenvalues);
    const double magnitude = ref::tolerance_in_spreads * spread.eigenvalues /
                             gh::sum_bound<T>(0, 1, depth_).statistical();
    reference_.estimated(output);
    reference_.expect_sums(output, magnitude, [&](std::size_t i) {
      const double value = spread.values[i];
      return std::pair{value, ref::tolerance_in_spreads * spread.arithmetic_at(i) +
                                  gh::roundings<T>(roundings) * std::abs(value) + further};
    });
  }

  void expect(const Point<Results>& point) {
    for (const Results block : {point.gamma, point.beta, point.sigma, point.rho}) expect(block);
  }

 private:
  const gh::Reference& reference_;
  double depth_;
  std::vector<ref::Spread> spreads_;
  std::size_t next_ = 0;
};

void append(std::vector<ref::Result>& results, ref::Point point) {
  for (ref::Reals* block : {&point.gamma, &point.beta, &point.sigma, &point.rho}) {
    results.push_back({std::move(*block)});
  }
}

// On the input set `spike`, gamma stays zero and the mask is one voxel. The smallest grid then
// gives the same trajectory, at almost no cost.
ref::Data on_smallest_grid(ref::Data data) {
  data.grid.extents = {2, 2, 2};
  data.box = {1, 1, 1};
  return data;
}

// Without the gradient, the one result is the log posterior.
Estimates estimate_evaluation(const Posterior& op, const gh::Reference& reference,
                              bool of_gradient) {
  const ref::Data data = data_of(op, reference);
  const ref::Position at = position_of(resolve(op.at, reference));
  const ref::Reals alpha = positive(reference[op.alpha], "alpha");
  const auto compute = [&](ref::Noise& noise) {
    ref::Posterior posterior{data};
    const ref::Evaluation& here = posterior.evaluate(at, alpha, noise);
    if (noise.is_off()) {
      reference.metric("log_posterior", here.log_posterior);
      reference.metric("log_likelihood", here.log_likelihood);
    }
    if (!of_gradient) return ref::results_of(ref::Reals{here.log_posterior});
    ref::Point gradient;
    posterior.differentiate(at, noise, gradient);
    std::vector<ref::Result> results;
    append(results, std::move(gradient));
    return results;
  };
  return {reference, op.sizes, 1, compute};
}

}  // namespace

void expect(const Eigenvalues& op, gh::Reference& reference) {
  const ref::Covariance covariance{data_of(op.sizes).grid};
  const ref::Reals rhos = valid_rho(reference[op.rho]);
  const auto compute = [&](ref::Noise& noise) {
    auto results = ref::results_of(ref::Reals(op.root.count), ref::Reals(op.slope.count));
    for (ref::Result& result : results) result.scales.resize(noise.is_off() ? op.root.count : 0);
    std::size_t next = 0;
    for (const double rho : rhos) {
      const auto [root, slope] = covariance.roots(rho, noise);
      for (std::size_t i = 0; i < root.size(); ++i, ++next) {
        results[0].values[next] = root[i];
        results[1].values[next] = slope[i];
        if (!noise.is_off()) continue;
        // The roots span four orders of magnitude.
        const double scale = root[i] + rho * std::abs(slope[i]);
        results[0].scales[next] = scale;
        results[1].scales[next] = scale / rho;
      }
    }
    return results;
  };
  Estimates estimates{reference, op.sizes, 1, compute};
  estimates.expect(op.root);
  estimates.expect(op.slope);
}

void expect(const Fields& op, gh::Reference& reference) {
  const ref::Data data = data_of(op.sizes);
  const ref::Position at{finite_view(reference[op.gamma], "gamma"),
                         {{}, {}, {}, valid_rho(reference[op.rho])}};
  const auto compute = [&](ref::Noise& noise) {
    ref::Posterior posterior{data};
    ref::Fields fields;
    posterior.find_fields(at, data.grid.extents, noise, fields);
    return ref::results_of(std::move(fields.values), std::move(fields.slopes));
  };
  Estimates estimates{reference, op.sizes, 1, compute};
  estimates.expect(op.field);
  estimates.expect(op.field_slope);
}

void expect(const LogPosterior& op, gh::Reference& reference) {
  // On `spike` the prior has two terms, whose float32 roundings do not average out.
  const bool is_spike = reference.input_set() == gh::InputSet::spike;
  const double further =
      is_spike ? gh::roundings<float>(2) * ref::sum_of_squares(reference[op.at.gamma]) : 0;
  estimate_evaluation(op, reference, false).expect(op.log_posterior, 4, further);
}

void expect(const Gradient& op, gh::Reference& reference) {
  estimate_evaluation(op, reference, true).expect(op.gradient);
}

// A single rerun may end near the exact scalars by chance, so their spread is taken over all steps.
void expect(const Trajectory& op, gh::Reference& reference) {
  const bool is_spike = reference.input_set() == gh::InputSet::spike;
  const ref::Data data =
      is_spike ? on_smallest_grid(data_of(op, reference)) : data_of(op, reference);
  const std::size_t stack = data.fields * data.sites();
  const auto momentum = resolve(op.momentum, reference);
  const ref::Reals alpha = positive(reference[op.alpha], "alpha");
  const ref::Point mass = scalars_as_point(op.sizes, positive(reference[op.mass], "mass"));
  const auto compute = [&](ref::Noise& noise) {
    ref::Phase phase{
        scalars_of(resolve(op.at, reference)),
        {finite(momentum.gamma.first(stack), "p_gamma"), finite(momentum.beta, "p_beta"),
         finite(momentum.sigma, "p_sigma"), finite(momentum.rho, "p_rho")}};
    phase.position.gamma = finite(reference[op.at.gamma].first(stack), "gamma");
    ref::Posterior posterior{data};
    ref::TrajectoryResult trajectory =
        ref::run_trajectory(posterior, phase, alpha, mass, {op.steps, op.epsilon}, noise);
    if (noise.is_off()) {
      reference.metric("delta_h", trajectory.delta_h[0]);
      reference.metric("reflections", static_cast<double>(trajectory.reflections));
    }
    for (ref::Point* end : {&phase.position, &phase.momentum}) end->gamma.resize(op.sizes.stack());
    trajectory.scalars.position.gamma = std::move(phase.position.gamma);
    trajectory.scalars.momentum.gamma = std::move(phase.momentum.gamma);
    std::vector<ref::Result> results;
    append(results, std::move(trajectory.scalars.position));
    append(results, std::move(trajectory.scalars.momentum));
    results.push_back({trajectory.delta_h});
    return results;
  };
  Estimates estimates{reference, op.sizes, op.steps + 1, compute};
  estimates.expect(op.end.gamma);
  // On `spike`, each drift adds the same number to beta, so the rounding errors need not cancel.
  estimates.expect(op.end.beta, is_spike ? 4 + op.steps : 4);
  estimates.expect(op.end.sigma);
  estimates.expect(op.end.rho);
  estimates.expect(op.end_momentum);
  estimates.expect(op.delta_h);
}

}  // namespace hmc

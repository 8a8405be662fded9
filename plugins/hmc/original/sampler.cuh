// The published chain: the host decides, and the state is saved and restored by copies.
#pragma once

#include "plugins/hmc/operation/operations.hpp"
#include "plugins/hmc/original/leapfrog.cuh"

namespace hmc::original {

class Sampler {
 public:
  Sampler(const Chain& op, const gh::Setup& setup)
      : op_{op},
        seed_{setup.constant(op.seed)[0]},
        leapfrog_{Design{op, setup}, setup, setup[op.mass], scratch_point(op.sizes, setup),
                  scratch_point(op.sizes, setup)},
        saved_at_{scratch_point(op.sizes, setup)},
        saved_gradient_{scratch_point(op.sizes, setup)},
        saved_field_{setup.scratch<float>(op.sizes.stack())},
        saved_slope_{setup.scratch<float>(op.sizes.stack())},
        maps_{op.sizes.grid, op.plan.differences, setup.scratch<double>(map_size()),
              setup.scratch<double>(map_size())} {}

  void operator()(const gh::Launch& on) const {
    const Queue queue{on};
    const Sizes& sizes = op_.sizes;
    const Point<float*>& at = leapfrog_.at;
    queue.replace(at, resolve(op_.at, on), sizes);
    queue.zero(maps_.sums, map_size());
    queue.zero(maps_.squares, map_size());
    Kept kept = begin_with(queue, on[op_.alpha]);

    std::vector<TraceRow> trace(op_.plan.total());
    std::size_t alphas_drawn = 0;
    for (unsigned i = 0; i < op_.plan.total(); ++i) {
      on.progress(i, op_.plan.total());
      trace[i].epsilon = step_size_at(op_.plan, trace.data(), i);
      iterate(queue, {seed_, i}, kept, trace[i]);
      queue.copy(on[op_.draws] + std::size_t{i} * sizes.scalars(), at.beta, sizes.scalars());
      if (op_.plan.print) queue.run("Print", kernels::Print, covering(1), sizes, i, at.beta);
      if (op_.plan.ends_with_gibbs_step(i)) {
        float* const alpha = on[op_.alpha_draws] + alphas_drawn;
        draw_alpha(queue, {seed_, i}, alpha, on[op_.alpha_rates] + alphas_drawn);
        kept = begin_with(queue, alpha);
        alphas_drawn += sizes.publications;
      }
      if (op_.plan.adds_to_maps(i)) {
        queue.add_to_maps({maps_, sizes, at.beta, at.sigma, leapfrog_.posterior.field});
      }
    }
    queue.each(
        "maps", static_cast<unsigned>(op_.mean.count),
        FinishMaps{maps_, sizes.box, op_.plan.map_samples(), on[op_.mean], on[op_.variance]});
    queue.replace(on[op_.last_gamma], at.gamma, sizes.stack());
    queue.send(reinterpret_cast<TraceRow*>(on[op_.trace]), trace.data(), trace.size());
  }

 private:
  struct Kept {
    double log_posterior;
    double log_likelihood;
  };

  [[nodiscard]] std::size_t map_size() const {
    return std::size_t{op_.sizes.maps(op_.plan.differences)} * op_.sizes.sites();
  }

  Kept measure(const Queue& queue) const {
    const PosteriorKernels& posterior = leapfrog_.posterior;
    const Point<const float*> at = to_read(leapfrog_.at);
    const double total = posterior.log_posterior(queue, at);
    const double squares = queue.sum_of_squares(at.gamma, op_.sizes.stack(), posterior.partials);
    return {total, total + squares / 2 - posterior.log_scalar_prior(queue, at)};
  }

  Kept begin_with(const Queue& queue, const float* alpha) const {
    leapfrog_.posterior.set_alpha(queue, alpha);
    leapfrog_.evaluate(queue);
    return measure(queue);
  }

  void draw_momenta(const Queue& queue, DrawKey key) const {
    const Point<float*>& momentum = leapfrog_.momentum;
    const DrawMomenta large{key, op_.sizes.stack(), momentum.gamma};
    const DrawMomenta small{{~key.seed, key.iteration}, op_.sizes.scalars(), momentum.beta};
    queue.each("momenta", large.items(), large);
    queue.each("momenta", small.items(), small);
    queue.run("CrossVector", kernels::CrossVector, covering(small.count), leapfrog_.mass,
              small.out);
  }

  void iterate(const Queue& queue, DrawKey key, Kept& kept, TraceRow& row) const {
    const unsigned steps = steps_at(op_.plan, key);
    row.steps = steps;
    draw_momenta(queue, key);
    exchange(queue, true);
    const Energy start{leapfrog_.kinetic_energy(queue) - kept.log_posterior, kept.log_likelihood};
    leapfrog_.run_trajectory(queue, steps, static_cast<float>(row.epsilon),
                             key.iteration >= op_.plan.warm_up);
    const Kept end = measure(queue);
    decide(key, start, {leapfrog_.kinetic_energy(queue) - end.log_posterior, end.log_likelihood},
           row);
    if (row.accepted != 0) {
      kept = end;
    } else {
      exchange(queue, false);
    }
  }

  void exchange(const Queue& queue, bool saves) const {
    const auto points = [&](const Point<float*>& live, const Point<float*>& saved) {
      queue.replace(saves ? saved : live, to_read(saves ? live : saved), op_.sizes);
    };
    const auto stacks = [&](float* live, float* saved) {
      queue.replace(saves ? saved : live, saves ? live : saved, op_.sizes.stack());
    };
    points(leapfrog_.at, saved_at_);
    points(leapfrog_.gradient, saved_gradient_);
    stacks(leapfrog_.posterior.field, saved_field_);
    stacks(leapfrog_.posterior.slope, saved_slope_);
  }

  void draw_alpha(const Queue& queue, DrawKey key, float* alpha_out, double* rates_out) const {
    const StudyRecords& studies = leapfrog_.posterior.studies;
    const std::vector<double> expected =
        studies.expected(queue, leapfrog_.at.beta, leapfrog_.at.sigma, leapfrog_.posterior.field);
    const std::vector<double> shapes = studies.design.alpha_shapes();
    std::vector<double> rates(shapes.size());
    std::vector<float> alpha(shapes.size());
    const GibbsRates of{op_.sizes.studies, studies.design.publication.data(), expected.data(),
                        rates.data()};
    const GibbsStep step{of, key, shapes.data(), alpha.data(), alpha.data()};
    for (unsigned p = 0; p < op_.sizes.publications; ++p) step(p);
    queue.send(alpha_out, alpha.data(), alpha.size());
    queue.send(rates_out, rates.data(), rates.size());
  }

  const Chain& op_;
  std::uint64_t seed_;
  Leapfrog leapfrog_;
  Point<float*> saved_at_;
  Point<float*> saved_gradient_;
  float* saved_field_;
  float* saved_slope_;
  MapSums maps_;
};

}  // namespace hmc::original

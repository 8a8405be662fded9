// Each operation in the style of the published program, with its defects fixed.
#include "plugins/hmc/original/sampler.cuh"
#include "plugins/hmc/variants.hpp"

namespace hmc {
namespace original {
namespace {

gh::Launcher set_up(const Eigenvalues& op, const gh::Setup& setup) {
  return [&op, covariance = Covariance{op.sizes, setup}](gh::Launch& on) {
    const Queue queue{on};
    covariance.find_roots(queue, on[op.rho]);
    queue.run("copy", kernels::copy_octants, covering(static_cast<unsigned>(op.root.count)),
              op.sizes, covariance.big, on[op.root], on[op.slope]);
  };
}

gh::Launcher set_up(const Fields& op, const gh::Setup& setup) {
  return [&op, covariance = Covariance{op.sizes, setup}](gh::Launch& on) {
    covariance.make_fields(Queue{on}, on[op.rho], on[op.gamma], on[op.field], on[op.field_slope]);
  };
}

gh::Launcher set_up(const LogPosterior& op, const gh::Setup& setup) {
  return [&op, posterior = PosteriorKernels{{op, setup}, setup}](gh::Launch& on) {
    const Queue queue{on};
    posterior.set_alpha(queue, on[op.alpha]);
    posterior.prepare(queue, resolve(op.at, on));
    const double value = posterior.log_posterior(queue, resolve(op.at, on));
    queue.send(on[op.log_posterior], &value, 1);
  };
}

gh::Launcher set_up(const Gradient& op, const gh::Setup& setup) {
  return [&op, posterior = PosteriorKernels{{op, setup}, setup}](gh::Launch& on) {
    const Queue queue{on};
    posterior.set_alpha(queue, on[op.alpha]);
    posterior.prepare(queue, resolve(op.at, on));
    posterior.gradient(queue, resolve(op.at, on), resolve(op.gradient, on));
  };
}

gh::Launcher set_up(const Update& op, const gh::Setup& /*setup*/) {
  return [&op](gh::Launch& on) {
    const unsigned count = op.sizes.stack();
    Queue{on}.run("Update", kernels::Update, covering(count), count, op.time, on[op.x], on[op.y]);
  };
}

gh::Launcher set_up(const Kinetic& op, const gh::Setup& setup) {
  return [&op, partials = setup.scratch<double>(sum_blocks)](gh::Launch& on) {
    const Queue queue{on};
    const double sum = queue.sum_of_squares(on[op.momentum], op.sizes.stack(), partials);
    queue.send(on[op.sum], &sum, 1);
  };
}

gh::Launcher set_up(const Trajectory& op, const gh::Setup& setup) {
  const Leapfrog leapfrog{
      {op, setup}, setup, setup[op.mass], resolve(op.end, setup), resolve(op.end_momentum, setup)};
  return [&op, leapfrog](gh::Launch& on) {
    const Queue queue{on};
    const auto energy = [&] {
      return leapfrog.kinetic_energy(queue) -
             leapfrog.posterior.log_posterior(queue, to_read(leapfrog.at));
    };
    queue.replace(leapfrog.at, resolve(op.at, on), op.sizes);
    queue.replace(leapfrog.momentum, resolve(op.momentum, on), op.sizes);
    leapfrog.posterior.set_alpha(queue, on[op.alpha]);
    leapfrog.evaluate(queue);
    const double start = energy();
    leapfrog.run_trajectory(queue, op.steps, op.epsilon, true);
    const double change = energy() - start;
    queue.send(on[op.delta_h], &change, 1);
  };
}

gh::Launcher set_up(const RandomEffects& op, const gh::Setup& setup) {
  return [&op, studies = StudyRecords{{op, setup}, setup}](gh::Launch& on) {
    const Queue queue{on};
    const std::vector<double> expected =
        studies.expected(queue, on[op.beta], on[op.sigma], on[op.field]);
    std::vector<double> rates(op.sizes.publications, phi);
    for (unsigned i = 0; i < op.sizes.studies; ++i)
      rates[studies.design.publication[i]] += expected[i];
    queue.send(on[op.expected], expected.data(), expected.size());
    queue.send(on[op.rate], rates.data(), rates.size());
  };
}

gh::Launcher set_up(const Accumulate& op, const gh::Setup& /*setup*/) {
  return [&op](gh::Launch& on) {
    const MapSums sums{op.sizes.grid, op.differences, on[op.sum], on[op.sum_of_squares]};
    Queue{on}.add_to_maps({sums, op.sizes, on[op.beta], on[op.sigma], on[op.field]});
  };
}

gh::Launcher set_up(const Chain& op, const gh::Setup& setup) { return Sampler{op, setup}; }

}  // namespace
}  // namespace original

template <class Op>
gh::Launcher set_up_original(const Op& op, gh::Setup& setup) {
  return original::set_up(op, setup);
}

template gh::Launcher set_up_original(const Eigenvalues&, gh::Setup&);
template gh::Launcher set_up_original(const Fields&, gh::Setup&);
template gh::Launcher set_up_original(const LogPosterior&, gh::Setup&);
template gh::Launcher set_up_original(const Gradient&, gh::Setup&);
template gh::Launcher set_up_original(const Update&, gh::Setup&);
template gh::Launcher set_up_original(const Kinetic&, gh::Setup&);
template gh::Launcher set_up_original(const Trajectory&, gh::Setup&);
template gh::Launcher set_up_original(const RandomEffects&, gh::Setup&);
template gh::Launcher set_up_original(const Accumulate&, gh::Setup&);
template gh::Launcher set_up_original(const Chain&, gh::Setup&);

}  // namespace hmc

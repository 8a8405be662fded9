// The set-up of each operation with gamma as a half spectrum. This is the variant `cufft` on a
// CudaDevice, and `host` on a HostDevice. The set-ups that take a Method also serve `tuned`.
#pragma once

#include "plugins/hmc/common/spectral/sampler.hpp"

namespace hmc::spectral {

template <class Device>
gh::Launcher set_up(const Eigenvalues& op, const gh::Setup& setup) {
  setup.depth(0);
  const WriteRoots functor{EigenTable::make<Device>(op.sizes, setup), setup[op.rho], setup[op.root],
                           setup[op.slope]};
  return [=, &op](gh::Launch& on) {
    Device{on}.each("roots", op.sizes.fields * functor.table.places, functor);
  };
}

template <class Device>
gh::Launcher set_up(const Fields& op, const gh::Setup& setup) {
  return [&op, covariance = Covariance<Device>{op.sizes, setup}](gh::Launch& on) {
    const Device device{on};
    covariance.transforms.forward(device, on[op.gamma], covariance.gamma);
    covariance.make_fields(device, on[op.rho], on[op.field]);
    covariance.make_fields(device, on[op.rho], on[op.field_slope], true);
  };
}

// The prior's term is summed in real space, where it is exact.
template <class Device>
gh::Launcher set_up(const LogPosterior& op, const Design& design, const gh::Setup& setup) {
  const SpectralPosterior<Device> posterior{design, setup, setup[op.alpha]};
  const Totals<1> squares = SumSquares::totals(setup, op.sizes.stack());
  return [=, &op](gh::Launch& on) {
    const Device device{on};
    device.sum("energy", squares, SumSquares{on[op.at.gamma], op.sizes.stack()});
    posterior.load(device, resolve(op.at, on));
    posterior.find_residual(device);
    posterior.find_counts(device);
    posterior.sum_at_foci(device);
    device.each("energy", 1,
                WriteLogPosterior{posterior.terms, squares.values, on[op.log_posterior]});
  };
}

template <class Device, class Method = SpectralPosterior<Device>>
gh::Launcher set_up(const Gradient& op, const Design& design, const gh::Setup& setup) {
  return [&op, posterior = Method{design, setup, setup[op.alpha]}](gh::Launch& on) {
    const Device device{on};
    posterior.load(device, resolve(op.at, on));
    posterior.write_gradient(device, on[op.at.gamma], resolve(op.gradient, on));
  };
}

struct WriteChange {
  const Energy* energies;
  double* out;

  GH_HOST_DEVICE void operator()(unsigned /*only item*/) const {
    *out = energies[1].h - energies[0].h;
  }
};

template <class Device, class Method = SpectralPosterior<Device>>
gh::Launcher set_up(const Trajectory& op, const Design& design, const gh::Setup& setup) {
  const Leapfrog<Device, Method> leapfrog{
      {design, setup, setup[op.alpha]},
      setup,
      setup[op.mass],
      Device::upload(setup, std::vector{StepSizes{op.epsilon, op.epsilon}})};
  return [=, &op](gh::Launch& on) {
    const Device device{on};
    const Sizes& sizes = op.sizes;
    const Method& posterior = leapfrog.posterior;
    posterior.load(device, resolve(op.at, on));
    posterior.to_spectrum(device, on[op.momentum.gamma], leapfrog.momentum);
    device.each("copy", sizes.scalars(),
                GatherScalars{sizes, resolve(op.momentum, on), leapfrog.scalar_momenta});
    leapfrog.run_trajectory(device, op.steps);
    posterior.to_space(device, posterior.gamma(), on[op.end.gamma]);
    posterior.to_space(device, leapfrog.momentum, on[op.end_momentum.gamma]);
    device.each("copy", sizes.scalars(),
                ScatterScalars{sizes, posterior.terms.scalars, resolve(op.end, on)});
    device.each("copy", sizes.scalars(),
                ScatterScalars{sizes, leapfrog.scalar_momenta, resolve(op.end_momentum, on)});
    device.each("energy", 1, WriteChange{leapfrog.energies, on[op.delta_h]});
  };
}

template <class Device>
gh::Launcher set_up(const RandomEffects& op, const Design& design, const gh::Setup& setup) {
  return [&op, intensities = Intensities<Device>{design, setup}](gh::Launch& on) {
    const Device device{on};
    const Studies& studies = intensities.studies();
    intensities.find_levels(device, on[op.beta], nullptr);
    intensities.find_residual(device, on[op.sigma], on[op.field], nullptr);
    intensities.sum_groups(device);
    device.each("gibbs", op.sizes.studies, WriteExpected{studies, on[op.expected]});
    device.each("gibbs", op.sizes.publications,
                GibbsRates{op.sizes.studies, studies.publication, on[op.expected], on[op.rate]});
  };
}

template <class Device>
gh::Launcher set_up(const Accumulate& op, const gh::Setup& /*setup*/) {
  return [&op](gh::Launch& on) {
    const MapSums sums{op.sizes.grid, op.differences, on[op.sum], on[op.sum_of_squares]};
    Device{on}.each("maps", op.sizes.sites(),
                    AddToMaps{sums, op.sizes, on[op.beta], on[op.sigma], on[op.field]});
  };
}

template <class Device, class Method = SpectralPosterior<Device>>
gh::Launcher set_up(const Chain& op, const Design& design, const gh::Setup& setup) {
  return Sampler<Device, Method>{op, design, setup};
}

template <class Device>
gh::Launcher set_up(const Update& op, const gh::Setup& /*setup*/) {
  return [&op](gh::Launch& on) {
    Device{on}.each("update", op.sizes.stack(), AddScaled{op.time, on[op.x], on[op.y]});
  };
}

template <class Device>
gh::Launcher set_up(const Kinetic& op, const gh::Setup& setup) {
  const Totals<1> squares = SumSquares::totals(setup, op.sizes.stack());
  return [=, &op](gh::Launch& on) {
    const Device device{on};
    device.sum("energy", squares, SumSquares{on[op.momentum], op.sizes.stack()});
    device.copy(on[op.sum], squares.values, 1);
  };
}

template <class Device, std::derived_from<Model> Op>
gh::Launcher set_up(const Op& op, const gh::Setup& setup) {
  return set_up<Device>(op, Design{op, setup}, setup);
}

}  // namespace hmc::spectral

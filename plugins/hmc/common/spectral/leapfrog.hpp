// Leapfrog trajectories that stay on the device and in frequency space. With unit mass, gamma's
// spectrum follows the same equations as gamma.
#pragma once

#include <functional>

#include "plugins/hmc/common/spectral/posterior.hpp"

namespace hmc {

// `scalars` is 0 during the warm-up, in which only gamma moves.
struct StepSizes {
  float gamma;
  float scalars;
};

template <class Device, class Method>
class Leapfrog {
 public:
  Leapfrog(const Method& of, const gh::Setup& setup, const float* mass, const StepSizes* epsilon)
      : posterior{of},
        momentum{setup.scratch<Complex>(of.spectrum_values())},
        scalar_momenta{setup.scratch<float>(of.sizes.scalars())},
        energies{setup.scratch<Energy>(2)},
        expected{setup.scratch<double>(2 * of.sizes.studies)},
        mass_{mass},
        epsilon_{epsilon},
        norms_{setup, of.sizes.fields, of.norm_items()} {
    const auto record = [copy = *this](unsigned steps) {
      return Device::record([=](const Device& device) {
        for (unsigned step = 0; step < steps; ++step) {
          copy.posterior.step(device, copy.kick({1, 1}), copy.move({1, 1}));
        }
      });
    };
    one_step_ = record(1);
    ten_steps_ = record(10);
  }

  void run_trajectory(const Device& device, unsigned steps) const {
    posterior.evaluate(device);
    measure(device, 0);
    advance(device, {0.5, 1});
    for (unsigned i = 0; i < (steps - 1) / 10; ++i) ten_steps_(device);
    for (unsigned i = 0; i < (steps - 1) % 10; ++i) one_step_(device);
    posterior.evaluate(device);
    advance(device, {0.5, 0});
    measure(device, 1);
  }

  Method posterior;
  Complex* momentum;
  float* scalar_momenta;
  Energy* energies;  // at the start, and at the end
  double* expected;  // each study's Lambda_i / alpha_p(i) at the start, and then at the end

 private:
  [[nodiscard]] Kick kick(StepFractions fractions) const {
    return {&epsilon_->gamma, fractions, momentum};
  }

  [[nodiscard]] MoveScalars move(StepFractions fractions) const {
    return {posterior.terms, &epsilon_->scalars, fractions, mass_, scalar_momenta};
  }

  void advance(const Device& device, StepFractions fractions) const {
    posterior.advance(device, kick(fractions), move(fractions));
  }

  void measure(const Device& device, unsigned end) const {
    const Sizes& sizes = posterior.sizes;
    posterior.sum_at_foci(device);
    device.sum("energy", norms_, posterior.norms(momentum));
    device.each("energy", 1,
                WriteEnergy{posterior.terms, norms_.values, mass_, scalar_momenta, energies + end});
    device.each("energy", sizes.studies,
                WriteExpected{posterior.intensities.studies(), expected + end * sizes.studies});
  }

  const float* mass_;
  const StepSizes* epsilon_;
  Totals<1> norms_;
  std::function<void(const Device&)> one_step_;
  std::function<void(const Device&)>
      ten_steps_;  // the gap between two graphs is longer than that between the kernels of one
};

}  // namespace hmc

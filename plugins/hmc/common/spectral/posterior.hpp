// The log posterior and its gradient, with gamma stored as a half spectrum. An evaluation takes two
// real transforms per field. Leapfrog and Sampler take this or PrunedPosterior as their Method.
#pragma once

#include "plugins/hmc/common/spectral/covariance.hpp"
#include "plugins/hmc/common/spectral/likelihood.hpp"

namespace hmc {

template <class Device>
class SpectralPosterior : public Likelihood<Device> {
 public:
  using Likelihood<Device>::sizes;
  using Likelihood<Device>::intensities;
  using Likelihood<Device>::terms;

  SpectralPosterior(const Design& design, const gh::Setup& setup, const float* random_effects)
      : Likelihood<Device>{design, setup, random_effects, design.sizes.grid.octant().volume()},
        covariance_{sizes, setup},
        residual_{setup.scratch<float>(sizes.stack())} {}

  [[nodiscard]] Complex* gamma() const { return covariance_.gamma; }
  [[nodiscard]] unsigned spectrum_values() const { return spectrum_size(sizes); }
  [[nodiscard]] unsigned norm_items() const { return covariance_.table.places; }
  [[nodiscard]] SpectralNorms norms(const Complex* momentum) const {
    return {sizes.grid, gamma(), momentum};
  }

  void to_spectrum(const Device& device, const float* stack, Complex* spectra) const {
    covariance_.transforms.forward(device, stack, spectra);
  }

  void to_space(const Device& device, const Complex* spectra, float* stack) const {
    covariance_.to_space(device, spectra, stack);
  }

  void load(const Device& device, const Point<const float*>& at) const {
    this->load_scalars(device, at);
    device.zero(residual_, sizes.stack());
    to_spectrum(device, at.gamma, gamma());
  }

  void make_fields(const Device& device) const {
    covariance_.make_fields(device, this->rho(), this->field);
  }

  void find_residual(const Device& device) const {
    device.in_parallel(
        [&](const Device& on) { intensities.find_levels(on, terms.scalars, this->alpha); },
        [&](const Device& on) { make_fields(on); });
    intensities.find_residual(device, this->sigma(), this->field, residual_);
  }

  // Finds the fields, the counts, and all that `advance` needs.
  void evaluate(const Device& device) const {
    find_residual(device);
    device.in_parallel([&](const Device& on) { this->find_counts(on); },
                       [&](const Device& on) { to_spectrum(on, residual_, covariance_.work); });
  }

  void advance(const Device& device, const Kick& kick, const MoveScalars& move) const {
    device.sum("kick_and_drift", this->overlaps, KickAndDrift{forces(), kick, sizes.fields});
    device.each("move_scalars", sizes.scalars(), move);
  }

  // One leapfrog step. Unlike `evaluate`, it need not leave the results that the energy uses.
  void step(const Device& device, const Kick& kick, const MoveScalars& move) const {
    evaluate(device);
    advance(device, kick, move);
  }

  // `at` is the loaded gamma, in real space.
  void write_gradient(const Device& device, const float* at, const Point<float*>& out) const {
    evaluate(device);
    device.sum("smooth_residual", this->overlaps, SmoothResidual{forces()});
    covariance_.transforms.inverse(device, covariance_.work, out.gamma);
    device.each("finish", sizes.stack(), AddScaled{-1, at, out.gamma});
    device.each("finish", sizes.scalars(), WriteGradient{terms, out});
  }

 private:
  [[nodiscard]] ForceSpectra forces() const {
    return {sizes.grid, this->sigma(), covariance_.roots, covariance_.work, gamma()};
  }

  Covariance<Device> covariance_;
  float* residual_;  // zero outside the mask
};

}  // namespace hmc

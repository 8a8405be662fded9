// The log posterior and its gradient, with gamma as a half spectrum: 2K real transforms.
#pragma once

#include "plugins/hmc/spectral/covariance.hpp"
#include "plugins/hmc/spectral/intensities.hpp"
#include "plugins/hmc/spectral/scalar_jobs.hpp"

namespace hmc {

template <class Device>
struct SpectralPosterior {
  SpectralPosterior(const Design& design, const gh::Setup& setup, const float* random_effects)
      : sizes{design.sizes},
        covariance{sizes, setup},
        intensities{design, setup},
        alpha{random_effects},
        field{setup.scratch<float>(sizes.stack())},
        residual{setup.scratch<float>(sizes.stack())},
        counts{setup, sizes.covariates + 1, sizes.studies},
        at_foci{setup, sizes.fields, intensities.studies().voxels},
        overlaps{setup, sizes.fields, covariance.table.places},
        terms{sizes,
              setup.scratch<float>(sizes.scalars()),
              Device::upload(setup, design.focus_totals()),
              counts.values,
              at_foci.values,
              overlaps.values} {}

  void load(const Device& device, const Point<const float*>& at) const {
    device.each("copy", sizes.scalars(), GatherScalars{sizes, at, terms.scalars});
    device.zero(residual, sizes.stack());
    covariance.transforms.forward(device, at.gamma, covariance.gamma);
  }

  void make_fields(const Device& device) const {
    covariance.make_fields(device, terms.scalars + sizes.first_rho(), field);
  }

  void find_residual(const Device& device) const {
    device.together([&](const Device& on) { intensities.find_levels(on, terms.scalars, alpha); },
                    [&](const Device& on) { make_fields(on); });
    intensities.find_residual(device, terms.scalars + sizes.first_sigma(), field, residual);
  }

  void find_counts(const Device& device) const {
    intensities.sum_groups(device);
    device.sum("counts", counts, SumCounts{intensities.studies(), alpha});
  }

  // All that the gradient needs but the overlaps, which a job on `forces` sums.
  void evaluate(const Device& device) const {
    find_residual(device);
    device.together(
        [&](const Device& on) { find_counts(on); },
        [&](const Device& on) { covariance.transforms.forward(on, residual, covariance.work); });
  }

  // What the log likelihood needs besides.
  void sum_at_foci(const Device& device) const {
    device.sum("energy", at_foci, SumAtFoci{intensities.studies(), field});
  }

  [[nodiscard]] ForceSpectra forces() const {
    return {sizes.grid, terms.scalars + sizes.first_sigma(), covariance.roots, covariance.work,
            covariance.gamma};
  }

  Sizes sizes;
  Covariance<Device> covariance;
  Intensities<Device> intensities;
  const float* alpha;
  float* field;
  float* residual;  // zero outside the mask
  Totals<1> counts;
  Totals<1> at_foci;
  Totals<2> overlaps;
  Terms terms;
};

}  // namespace hmc

// The part of a posterior that does not depend on how gamma is transformed.
#pragma once

#include "plugins/hmc/common/spectral/intensities.hpp"
#include "plugins/hmc/common/spectral/scalar_functors.hpp"

namespace hmc {

template <class Device>
struct Likelihood {
  Likelihood(const Design& design, const gh::Setup& setup, const float* random_effects,
             unsigned overlap_items)
      : sizes{design.sizes},
        intensities{design, setup},
        alpha{random_effects},
        field{setup.scratch<float>(sizes.stack())},
        counts{setup, sizes.covariates + 1, sizes.studies},
        at_foci{setup, sizes.fields, intensities.studies().voxels},
        overlaps{setup, sizes.fields, overlap_items},
        terms{sizes,
              setup.scratch<float>(sizes.scalars()),
              Device::upload(setup, design.focus_totals()),
              counts.values,
              at_foci.values,
              overlaps.values} {}

  [[nodiscard]] const float* sigma() const { return terms.scalars + sizes.first_sigma(); }
  [[nodiscard]] const float* rho() const { return terms.scalars + sizes.first_rho(); }

  void load_scalars(const Device& device, const Point<const float*>& at) const {
    device.each("copy", sizes.scalars(), GatherScalars{sizes, at, terms.scalars});
  }

  void find_counts(const Device& device) const {
    intensities.sum_groups(device);
    device.sum("counts", counts, SumCounts{intensities.studies(), alpha});
  }

  // What the log likelihood needs besides the counts.
  void sum_at_foci(const Device& device) const {
    device.sum("energy", at_foci, SumAtFoci{intensities.studies(), field});
  }

  Sizes sizes;
  Intensities<Device> intensities;
  const float* alpha;
  float* field;
  Totals<1> counts;
  Totals<1> at_foci;
  Totals<2> overlaps;
  Terms terms;
};

}  // namespace hmc

// From the fields to the residual and the expected counts.
#pragma once

#include "plugins/hmc/spectral/intensity_jobs.hpp"

namespace hmc {

template <class Device>
class Intensities {
 public:
  Intensities(const Design& design, const gh::Setup& setup)
      : Intensities{design, Groups{design}, setup} {}

  [[nodiscard]] const Studies& studies() const { return studies_; }

  void find_levels(const Device& device, const float* beta, const float* alpha) const {
    device.each("levels", studies_.groups, FindLevels{studies_, beta, alpha});
  }

  void find_residual(const Device& device, const float* sigma, const float* field,
                     float* residual) const {
    if (padded_fields(studies_.sizes) == 4) {
      device.each("residual", studies_.voxels, FindResidual<4>{studies_, sigma, field, residual});
    } else {
      device.each("residual", studies_.voxels,
                  FindResidual<most_fields>{studies_, sigma, field, residual});
    }
  }

  void sum_groups(const Device& device) const {
    if (padded_fields(studies_.sizes) == 4) {
      device.sum("counts", group_sums_, SumGroups<4>{studies_});
    } else {
      device.sum("counts", group_sums_, SumGroups<most_fields>{studies_});
    }
  }

 private:
  Intensities(const Design& design, const Groups& groups, const gh::Setup& setup)
      : group_sums_{setup, gh::blocks(groups.count, groups_together),
                    gh::blocks(design.mask.size(), voxels_together)},
        studies_{design.sizes,
                 static_cast<unsigned>(design.mask.size()),
                 groups.count,
                 Device::upload(setup, design.mask),
                 Device::upload(setup, groups.foci),
                 Device::upload(setup, design.z),
                 Device::upload(setup, design.publication),
                 Device::upload(setup, groups.of_study),
                 Device::upload(setup, groups.members),
                 Device::upload(setup, groups.first_member),
                 Device::upload(setup, groups.z),
                 setup.scratch<double>(design.sizes.studies),
                 setup.scratch<float>(groups.count),
                 setup.scratch<float>(groups.foci.size()),
                 group_sums_.values} {}

  Totals<groups_together> group_sums_;
  Studies studies_;
};

}  // namespace hmc

// Computes the residual and the expected counts from the fields.
#pragma once

#include "plugins/hmc/common/spectral/intensity_functors.hpp"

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

  // NOLINTBEGIN(readability-non-const-parameter): the functor writes the residual
  void find_residual(const Device& device, const float* sigma, const float* field,
                     float* residual) const {
    for_fields([&](auto used) {
      const FindResidual<used()> functor{studies_, sigma, field, residual};
      device.each("residual", functor.items(), functor);
    });
  }
  // NOLINTEND(readability-non-const-parameter)

  void sum_groups(const Device& device) const {
    for_fields([&](auto used) { device.sum("counts", group_sums_, SumGroups<used()>{studies_}); });
  }

 private:
  // Calls body with a compile-time bound on the number of fields.
  template <class Body>
  void for_fields(const Body& body) const {
    if (studies_.sizes.fields <= 3) {
      body(std::integral_constant<unsigned, 3>{});
    } else if (studies_.sizes.fields == 4) {
      body(std::integral_constant<unsigned, 4>{});
    } else {
      body(std::integral_constant<unsigned, max_fields>{});
    }
  }

  Intensities(const Design& design, const Groups& groups, const gh::Setup& setup)
      : group_sums_{setup, gh::blocks(groups.count, groups_per_item),
                    gh::blocks(design.mask.size(), voxels_per_item)},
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

  Totals<groups_per_item> group_sums_;
  Studies studies_;
};

}  // namespace hmc

// Groups the studies whose spatial covariates are equal. Their intensities differ only by a factor.
#pragma once

#include <vector>

#include "plugins/hmc/operation/design.hpp"

namespace hmc {

// The number of groups that one item of a sum over the mask covers.
inline constexpr unsigned groups_per_item = 8;

// The length to which a vector over the fields is padded with zeros.
constexpr unsigned padded(unsigned fields) { return fields <= 4 ? 4 : max_fields; }

struct Groups {
  explicit Groups(const Design& design);

  unsigned count = 0;
  std::vector<unsigned> of_study;
  std::vector<unsigned> members;       // the studies, group by group
  std::vector<unsigned> first_member;  // the start of each group's members, and the end of the last
  // A padded vector for each group. The count is rounded up to a multiple of groups_per_item.
  std::vector<float> z;
  std::vector<float> foci;  // T: a padded vector for each voxel of the mask
};

}  // namespace hmc

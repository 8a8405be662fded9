// The studies, with those merged whose spatial covariates are equal: they differ by a factor only.
#pragma once

#include <vector>

#include "plugins/hmc/operation/design.hpp"

namespace hmc {

// One item of a sum over the mask covers so many groups.
inline constexpr unsigned groups_per_item = 8;

// A vector over the fields is padded with zeros to this many.
constexpr unsigned padded(unsigned fields) { return fields <= 4 ? 4 : max_fields; }

struct Groups {
  explicit Groups(const Design& design);

  unsigned count = 0;
  std::vector<unsigned> of_study;
  std::vector<unsigned> members;       // the studies, group by group
  std::vector<unsigned> first_member;  // of each group, and of one more
  std::vector<float> z;                // a padded vector for each, to a multiple of groups_together
  std::vector<float> foci;             // T: a padded vector for each voxel of the mask
};

}  // namespace hmc

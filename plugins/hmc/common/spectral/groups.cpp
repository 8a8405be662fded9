#include "plugins/hmc/common/spectral/groups.hpp"

#include <algorithm>
#include <map>

namespace hmc {

Groups::Groups(const Design& design) : of_study(design.sizes.studies), first_member{0} {
  const Sizes& sizes = design.sizes;
  const std::size_t width = padded(sizes.fields);
  std::map<std::vector<float>, std::vector<unsigned>> by_covariates;
  for (unsigned study = 0; study < sizes.studies; ++study) {
    std::vector<float> key(width);
    for (unsigned k = 0; k < sizes.fields; ++k) key[k] = design.covariate(study, k);
    by_covariates[key].push_back(study);
  }
  for (const auto& [key, studies] : by_covariates) {
    for (const unsigned study : studies) of_study[study] = count;
    members.insert(members.end(), studies.begin(), studies.end());
    first_member.push_back(static_cast<unsigned>(members.size()));
    z.insert(z.end(), key.begin(), key.end());
    ++count;
  }
  z.resize(gh::ceil_div(count, groups_per_item) * groups_per_item * width);

  std::vector<double> totals(design.mask.size() * width);
  for (const auto& [site, study] : design.foci) {
    const std::size_t voxel = std::ranges::lower_bound(design.mask, site) - design.mask.begin();
    for (unsigned k = 0; k < sizes.fields; ++k)
      totals[voxel * width + k] += design.covariate(study, k);
  }
  foci.assign(totals.begin(), totals.end());
}

}  // namespace hmc

// The coefficient maps b_k = beta_k + sigma_k u_k.
#pragma once

#include "references/hmc/records.hpp"

namespace references::hmc {

// On the corner `region` of the grid. With `differences`, b_k - b_l follows for each k < l.
inline Reals coefficient_maps(const Data& data, const Point& at, const Reals& field,
                              const Extents& region, bool differences) {
  const std::size_t voxels = volume(region);
  Reals maps;
  for (std::size_t k = 0; k < data.fields; ++k) {
    for (std::size_t v = 0; v < voxels; ++v) {
      const std::size_t site = index_of(coordinates_of(v, region), data.grid.extents);
      maps.push_back(at.beta[k] + at.sigma[k] * field[k * data.sites() + site]);
    }
  }
  for (std::size_t k = 0; differences && k < data.fields; ++k) {
    for (std::size_t l = k + 1; l < data.fields; ++l) {
      for (std::size_t v = 0; v < voxels; ++v) {
        maps.push_back(maps[k * voxels + v] - maps[l * voxels + v]);
      }
    }
  }
  return maps;
}

}  // namespace references::hmc

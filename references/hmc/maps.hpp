// The coefficient maps b_k = beta_k + sigma_k u_k.
#pragma once

#include "references/hmc/records.hpp"

namespace references::hmc {

// With `differences`, b_k - b_l follows for each k < l.
inline Reals coefficient_maps(const Reals& beta, const Reals& sigma, Values field,
                              bool differences) {
  const std::size_t fields = sigma.size();
  const std::size_t voxels = field.size() / fields;
  Reals maps;
  maps.reserve(voxels * (differences ? fields * (fields + 1) / 2 : fields));
  for (std::size_t k = 0; k < fields; ++k) {
    for (std::size_t v = 0; v < voxels; ++v) {
      maps.push_back(beta[k] + sigma[k] * field[k * voxels + v]);
    }
  }
  for (std::size_t k = 0; differences && k < fields; ++k) {
    for (std::size_t l = k + 1; l < fields; ++l) {
      for (std::size_t v = 0; v < voxels; ++v) {
        maps.push_back(maps[k * voxels + v] - maps[l * voxels + v]);
      }
    }
  }
  return maps;
}

}  // namespace references::hmc

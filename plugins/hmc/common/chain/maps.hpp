// The running sums of the coefficient maps b_k = beta_k + sigma_k u_k, in double.
#pragma once

#include "plugins/hmc/operation/sizes.hpp"

namespace hmc {

// Each array holds one map per field and then, with `differences`, b_k - b_l for each k < l.
struct MapSums {
  Extents region;  // a corner of the grid
  bool differences;
  double* sums;
  double* squares;
};

// Adds one sample to the sums. Each item is one voxel of the region.
struct AddToMaps : MapSums {
  GH_HOST_DEVICE void operator()(unsigned voxel) const {
    const unsigned site = sizes.grid.index(region.voxel(voxel));
    const auto b = [&](unsigned k) {
      return beta[k] + double{sigma[k]} * field[k * sizes.sites() + site];
    };
    unsigned i = voxel;
    const auto add = [&](double value) {
      const double sum = sums[i] + value;
      squares[i] += value * value;
      sums[i] = sum;
      i += region.volume();
    };
    for (unsigned k = 0; k < sizes.fields; ++k) add(b(k));
    for (unsigned k = 0; differences && k < sizes.fields; ++k) {
      for (unsigned l = k + 1; l < sizes.fields; ++l) add(b(k) - b(l));
    }
  }

  Sizes sizes;
  const float* beta;
  const float* sigma;
  const float* field;
};

// Turns the sums into means and variances. Each item is one voxel of the box in one map. The
// variance of a single sample is 0.
struct FinishMaps : MapSums {
  GH_HOST_DEVICE void operator()(unsigned item) const {
    const unsigned i =
        item / box.volume() * region.volume() + region.index(box.voxel(item % box.volume()));
    const double scatter = fmax(squares[i] - sums[i] * sums[i] / samples, 0.0);
    mean[item] = static_cast<float>(sums[i] / samples);
    variance[item] = samples > 1 ? static_cast<float>(scatter / (samples - 1)) : 0;
  }

  Extents box;
  unsigned samples;
  float* mean;
  float* variance;
};

}  // namespace hmc

// The intensities, on the mask alone and once for each group of studies. They are summed over the
// groups for the residual, and again over the voxels for the expected counts: two passes without
// any exchange between threads cost less than one with it.
#pragma once

#include <array>

#include "plugins/hmc/device/totals.hpp"
#include "plugins/hmc/spectral/groups.hpp"

namespace hmc {

template <unsigned width>
struct alignas(16) FieldVector {
  GH_HOST_DEVICE static FieldVector at(const float* vectors, unsigned i) {
    return reinterpret_cast<const FieldVector*>(vectors)[i];
  }

  [[nodiscard]] GH_HOST_DEVICE float dot(const FieldVector& other) const {
    float sum = 0;
    for (unsigned k = 0; k < width; ++k) sum += of[k] * other.of[k];
    return sum;
  }

  std::array<float, width> of;
};

// The studies on the device, and what one evaluation leaves behind.
struct Studies {
  // Lambda_i / alpha_p(i)
  [[nodiscard]] GH_HOST_DEVICE double expected(unsigned study) const {
    return study_levels[study] * group_sums[group_of[study]];
  }

  Sizes sizes;
  unsigned voxels;
  unsigned groups;
  const unsigned* mask;
  const float* foci;
  const float* z;
  const unsigned* publication;
  const unsigned* group_of;
  const unsigned* members;
  const unsigned* first_member;
  const float* group_z;

  double* study_levels;      // A exp(z_i . beta)
  float* group_levels;       // their sums, weighted by alpha
  float* effects;            // sigma_k u_k / log 2, for each voxel
  const double* group_sums;  // of exp(spatial effect), over the mask
};

// Without `alpha` the groups get no levels.
struct FindLevels : Studies {
  const float* beta;
  const float* alpha;

  GH_HOST_DEVICE void operator()(unsigned group) const {
    double total = 0;
    for (unsigned member = first_member[group]; member < first_member[group + 1]; ++member) {
      const unsigned i = members[member];
      double predictor = 0;
      for (unsigned j = 0; j < sizes.covariates; ++j) {
        predictor += double{z[i * sizes.covariates + j]} * beta[j];
      }
      const double level = sizes.voxel_volume() * exp(predictor);
      study_levels[i] = level;
      if (alpha != nullptr) total += alpha[publication[i]] * level;
    }
    group_levels[group] = static_cast<float>(total);
  }
};

// Writes the effects, and R = T - Q on the mask if there is a `residual`.
template <unsigned width>
struct FindResidual : Studies {
  const float* sigma;
  const float* field;
  float* residual;

  GH_HOST_DEVICE void operator()(unsigned voxel) const {
    using Vector = FieldVector<width>;
    const unsigned site = mask[voxel];
    Vector effect{};
    for (unsigned k = 0; k < width; ++k) {
      if (k < sizes.fields)
        effect.of[k] = sigma[k] * field[k * sizes.sites() + site] * 1.442695041F;
    }
    if (residual != nullptr) {
      Vector q{};
      for (unsigned group = 0; group < groups; ++group) {
        const Vector covariates = Vector::at(group_z, group);
        const float m = group_levels[group] * exp2f(covariates.dot(effect));
        for (unsigned k = 0; k < width; ++k) q.of[k] += covariates.of[k] * m;
      }
      const Vector t = Vector::at(foci, voxel);
      for (unsigned k = 0; k < width; ++k) {
        if (k < sizes.fields) residual[k * sizes.sites() + site] = t.of[k] - q.of[k];
      }
    }
    reinterpret_cast<Vector*>(effects)[voxel] = effect;
  }
};

inline constexpr unsigned voxels_together = 16;

template <unsigned width>
struct SumGroups : Studies {
  GH_HOST_DEVICE Sums<groups_together> operator()(unsigned row, unsigned item) const {
    using Vector = FieldVector<width>;
    const auto stride = static_cast<unsigned>(gh::ceil_div(voxels, voxels_together));
    std::array<float, groups_together> own{};
    for (unsigned voxel = item; voxel < voxels; voxel += stride) {
      const Vector effect = Vector::at(effects, voxel);
      for (unsigned g = 0; g < groups_together; ++g) {
        own[g] += exp2f(Vector::at(group_z, row * groups_together + g).dot(effect));
      }
    }
    Sums<groups_together> sums{};
    for (unsigned g = 0; g < groups_together; ++g) sums[g] = own[g];
    return sums;
  }
};

// Row j sums z_ij Lambda_i, and a last row Lambda_i.
struct SumCounts : Studies {
  const float* alpha;

  GH_HOST_DEVICE Sums<1> operator()(unsigned j, unsigned i) const {
    const double count = alpha[publication[i]] * expected(i);
    return {j < sizes.covariates ? z[i * sizes.covariates + j] * count : count};
  }
};

// Row k sums T_k u_k.
struct SumAtFoci : Studies {
  const float* field;

  GH_HOST_DEVICE Sums<1> operator()(unsigned k, unsigned voxel) const {
    return {double{foci[voxel * padded_fields(sizes) + k]} *
            field[k * sizes.sites() + mask[voxel]]};
  }
};

struct WriteExpected : Studies {
  double* out;

  GH_HOST_DEVICE void operator()(unsigned study) const { out[study] = expected(study); }
};

}  // namespace hmc

// Functors that evaluate the intensities, only on the mask and once per group of studies. One pass
// sums them over the groups for the residual, and another over the voxels for the expected counts.
// Two passes without communication between threads are faster than one pass with it.
#pragma once

#include <array>

#include "plugins/hmc/common/device/totals.hpp"
#include "plugins/hmc/common/spectral/groups.hpp"

namespace hmc {

// Arithmetic on the first `used` elements of a padded vector.
template <unsigned used>
struct alignas(16) FieldVector {
  GH_HOST_DEVICE static FieldVector at(const float* vectors, unsigned i) {
    return reinterpret_cast<const FieldVector*>(vectors)[i];
  }

  // Returns 2 to the power of the inner product. On the GPU, a subnormal result is flushed to zero.
  [[nodiscard]] GH_HOST_DEVICE float power(const FieldVector& other) const {
    float sum = of[0] * other.of[0];
    for (unsigned k = 1; k < used; ++k) sum += of[k] * other.of[k];
#ifdef __CUDA_ARCH__
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(sum));
    return sum;
#else
    return exp2f(sum);
#endif
  }

  std::array<float, padded(used)> of;
};

// The studies in device memory, and the intermediate results of one evaluation.
struct Studies {
  // Lambda_i / alpha_p(i)
  [[nodiscard]] GH_HOST_DEVICE double expected(unsigned study) const {
    return study_levels[study] * group_sums[group_of[study]];
  }

  // The level of a study: A exp(z_i . beta).
  [[nodiscard]] GH_HOST_DEVICE double level(unsigned study, const float* beta) const {
    double predictor = 0;
    for (unsigned j = 0; j < sizes.covariates; ++j) {
      predictor += double{z[study * sizes.covariates + j]} * beta[j];
    }
    return sizes.voxel_volume() * exp(predictor);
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

  double* study_levels;
  float* group_levels;       // the sum of each group's study levels, weighted by alpha
  float* effects;            // sigma_k u_k / log 2, for each voxel
  const double* group_sums;  // for each group, the sum of exp(spatial effect) over the mask
};

// Computes the levels. If `alpha` is null, only those of the studies are computed.
struct FindLevels : Studies {
  const float* beta;
  const float* alpha;

  GH_HOST_DEVICE void operator()(unsigned group) const {
    double total = 0;
    for (unsigned member = first_member[group]; member < first_member[group + 1]; ++member) {
      const unsigned i = members[member];
      const double own = level(i, beta);
      study_levels[i] = own;
      if (alpha != nullptr) total += alpha[publication[i]] * own;
    }
    group_levels[group] = static_cast<float>(total);
  }
};

// Writes the effects. If `residual` is not null, also writes R = T - Q on the mask, where Q_k =
// sum_i z_ik m_i. The voxels of one item share the loads of each group.
template <unsigned used>
struct FindResidual : Studies {
  using Vector = FieldVector<used>;
  static constexpr unsigned per_thread = used <= 4 ? 4 : 2;

  const float* sigma;
  const float* field;
  float* residual;

  [[nodiscard]] constexpr unsigned items() const { return (voxels + per_thread - 1) / per_thread; }

  GH_HOST_DEVICE void operator()(unsigned item) const {
    // This is a prefetch: the block's threads touch all groups at once. Otherwise the loop below
    // would miss the cache on each group in turn.
    const float zero = 0 * group_levels[item % groups] * Vector::at(group_z, item % groups).of[0];
    std::array<unsigned, per_thread> voxel{};
    std::array<Vector, per_thread> effect{};
    std::array<Vector, per_thread> q{};
    for (unsigned n = 0; n < per_thread; ++n) {
      voxel[n] = item + n * items() < voxels ? item + n * items() : item;
      effect[n] = effect_at(mask[voxel[n]]);
      q[n].of[0] = zero;
    }
    for (unsigned group = 0; group < (residual == nullptr ? 0 : groups); ++group) {
      const Vector covariates = Vector::at(group_z, group);
      for (unsigned n = 0; n < per_thread; ++n) {
        const float m = group_levels[group] * covariates.power(effect[n]);
        for (unsigned k = 0; k < used; ++k) q[n].of[k] += covariates.of[k] * m;
      }
    }
    write(voxel, effect, q);
  }

  [[nodiscard]] GH_HOST_DEVICE Vector effect_at(unsigned site) const {
    Vector effect{};
    for (unsigned k = 0; k < used; ++k) {
      if (k < sizes.fields)
        effect.of[k] = sigma[k] * field[k * sizes.sites() + site] * 1.442695041F;
    }
    return effect;
  }

  // Issues all the loads before the first store.
  GH_HOST_DEVICE void write(const std::array<unsigned, per_thread>& voxel,
                            const std::array<Vector, per_thread>& effect,
                            const std::array<Vector, per_thread>& q) const {
    std::array<unsigned, per_thread> site{};
    std::array<Vector, per_thread> t{};
    for (unsigned n = 0; n < per_thread; ++n) {
      site[n] = mask[voxel[n]];
      t[n] = Vector::at(foci, voxel[n]);
    }
    for (unsigned n = 0; n < per_thread; ++n) {
      reinterpret_cast<Vector*>(effects)[voxel[n]] = effect[n];
      for (unsigned k = 0; k < used; ++k) {
        if (residual == nullptr || k >= sizes.fields) continue;
        residual[k * sizes.sites() + site[n]] = t[n].of[k] - q[n].of[k];
      }
    }
  }
};

inline constexpr unsigned voxels_per_item = 16;

template <unsigned used>
struct SumGroups : Studies {
  GH_HOST_DEVICE Sums<groups_per_item> operator()(unsigned row, unsigned item) const {
    using Vector = FieldVector<used>;
    const auto stride = static_cast<unsigned>(gh::ceil_div(voxels, voxels_per_item));
    std::array<float, groups_per_item> own{};
    for (unsigned voxel = item; voxel < voxels; voxel += stride) {
      const Vector effect = Vector::at(effects, voxel);
      for (unsigned g = 0; g < groups_per_item; ++g) {
        own[g] += Vector::at(group_z, row * groups_per_item + g).power(effect);
      }
    }
    Sums<groups_per_item> sums{};
    for (unsigned g = 0; g < groups_per_item; ++g) sums[g] = own[g];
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
    return {double{foci[voxel * padded(sizes.fields) + k]} *
            field[k * sizes.sites() + mask[voxel]]};
  }
};

struct WriteExpected : Studies {
  double* out;

  GH_HOST_DEVICE void operator()(unsigned study) const { out[study] = expected(study); }
};

}  // namespace hmc

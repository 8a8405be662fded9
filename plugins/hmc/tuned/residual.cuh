// The middle of a step, in one kernel. It transforms the fields' rows to real space, computes the
// residual there, and transforms it back, all in shared memory. It sums Q_j = sum_i z_ij m_i for
// every covariate, not only for the fields, which gives the gradient in beta without a second pass
// over the mask.
#pragma once

#include "plugins/hmc/common/device/cuda.cuh"
#include "plugins/hmc/common/spectral/intensity_functors.hpp"
#include "plugins/hmc/tuned/overlap.cuh"
#include "plugins/hmc/tuned/row_pairs.hpp"

namespace hmc::pruned {

// A group of studies, for at most `used` fields and `wide` covariates.
template <unsigned used, unsigned wide>
struct Group {
  FieldVector<used> z;
  alignas(16) std::array<float, wide> weights;  // the sums of z_ij A alpha_p(i) exp(z_i . beta)
};

template <unsigned used, unsigned wide>
struct WeighGroups : Studies {
  const float* beta;
  const float* alpha;
  Group<used, wide>* out;

  __device__ void operator()(unsigned item) const {
    const unsigned group = item / wide;
    const unsigned j = item % wide;
    double total = 0;
    for (unsigned member = first_member[group]; member < first_member[group + 1]; ++member) {
      const unsigned i = members[member];
      if (j < sizes.covariates)
        total += level(i, beta) * alpha[publication[i]] * z[i * sizes.covariates + j];
    }
    out[group].weights[j] = static_cast<float>(total);
    if (j < padded(used)) {
      out[group].z.of[j] = j < sizes.fields ? group_z[group * padded(sizes.fields) + j] : 0;
    }
  }
};

struct Mask {
  const MaskVoxel* voxels;
  const unsigned* first_voxel;
  const std::uint32_t* inside;
  const float* foci;
  const float* sigma;
  unsigned groups;
  unsigned covariates;
  double* partials;  // the partial sums of Q_j, as [j][block]
};

// The voxels of one thread, which share the loads of each group.
template <unsigned used, unsigned wide>
class Voxels {
 public:
  static constexpr unsigned per_thread = 3;

  // A warp's voxels are consecutive, so that as few warps as possible are active.
  __device__ Voxels(const Mask& mask, unsigned fields, unsigned first, unsigned end, Complex* lines,
                    unsigned pitch)
      : fields_{fields}, pitch_{2 * pitch}, lines_{reinterpret_cast<float*>(lines)} {
    first += threadIdx.x / 32 * 32 * per_thread + threadIdx.x % 32;
    count_ = first < end ? (end - first + 31) / 32 : 0;
#pragma unroll
    for (unsigned n = 0; n < per_thread; ++n) {
      if (n < count_) voxels_[n] = mask.voxels[first + 32 * n];
    }
    for_each([&](unsigned n, unsigned k, float field) {
      effects_[n].of[k] = mask.sigma[k] * field * 1.442695041F;
      foci_[n].of[k] = mask.foci[voxels_[n].number * padded(fields) + k];
    });
  }

  __device__ void add(const Group<used, wide>* groups, unsigned count) {
    if (count_ == 0) return;
#pragma unroll 4
    for (unsigned g = 0; g < count; ++g) {
      const Group<used, wide> group = groups[g];
#pragma unroll
      for (unsigned n = 0; n < per_thread; ++n) {
        const float power = group.z.power(effects_[n]);
#pragma unroll
        for (unsigned j = 0; j < wide; ++j) q_[n][j] += group.weights[j] * power;
      }
    }
  }

  __device__ void finish(Sums<wide>& sums) const {
    for_each(
        [&](unsigned n, unsigned k, float& residual) { residual = foci_[n].of[k] - q_[n][k]; });
#pragma unroll
    for (unsigned n = 0; n < per_thread; ++n) {
#pragma unroll
      for (unsigned j = 0; j < wide; ++j) sums[j] += n < count_ ? q_[n][j] : 0;
    }
  }

 private:
  template <class Body>
  __device__ void for_each(const Body& body) const {
#pragma unroll
    for (unsigned n = 0; n < per_thread; ++n) {
#pragma unroll
      for (unsigned k = 0; k < used; ++k) {
        if (n < count_ && k < fields_) body(n, k, lines_[voxels_[n].offset + k * pitch_]);
      }
    }
  }

  unsigned fields_;
  unsigned pitch_;  // in floats
  float* lines_;
  unsigned count_;  // may be more than `per_thread`
  std::array<MaskVoxel, per_thread> voxels_{};
  std::array<FieldVector<used>, per_thread> effects_{};
  std::array<FieldVector<used>, per_thread> foci_{};
  std::array<std::array<float, wide>, per_thread> q_{};
};

// Lines is the XLines of either kind of passes.
template <class Lines, unsigned used, unsigned wide>
__global__ void __launch_bounds__(Lines::threads, wide <= 4 ? 3 : 1)
    x_residual(const __grid_constant__ typename Lines::Arguments pass, Mask mask,
               const Group<used, wide>* groups) {
  using Own = Voxels<used, wide>;
  constexpr unsigned threads = Lines::threads;
  constexpr unsigned batch = threads < 128 ? threads : 128;
  __shared__ typename Lines::Memory memory;
  __shared__ Group<used, wide> staged[batch];
  const auto stage = [&](unsigned first) {
    if (threadIdx.x < batch && first + threadIdx.x < mask.groups) {
      staged[threadIdx.x] = groups[first + threadIdx.x];
    }
  };

  wait_for_earlier_kernels();
  const unsigned begin = mask.first_voxel[blockIdx.x];
  const unsigned end = mask.first_voxel[blockIdx.x + 1];
  const Lines lines{pass, memory};
  const auto inside = lines.own_inside(mask.inside);
  stage(0);
  lines.inverse_from_rows();

  Sums<wide> sums{};
  for (unsigned first = begin; first < end; first += Own::per_thread * threads) {
    Own own{mask, pass.fields, first, end, lines.values(), lines.pitch()};
    for (unsigned group = 0; group < mask.groups; group += batch) {
      own.add(staged, min(mask.groups - group, batch));
      if (mask.groups <= batch) break;
      __syncthreads();
      stage(group + batch < mask.groups ? group + batch : 0);
      __syncthreads();
    }
    own.finish(sums);
  }
  // Its barrier also orders the writes of the residual.
  const double total = block_sum<wide, threads>(sums);
  if (threadIdx.x < mask.covariates) mask.partials[threadIdx.x * gridDim.x + blockIdx.x] = total;
  lines.forward_to_rows(inside);
}

}  // namespace hmc::pruned

// The published kernels that evaluate an exponential for every study at every site of the grid, and
// those that add up their results. `capacity` is a compile-time bound on the number of covariates,
// which keeps the sums in registers.
#pragma once

#include "plugins/hmc/original/field_kernels.cuh"

namespace hmc::original {

inline constexpr unsigned block_threads = 256;
inline constexpr unsigned sum_blocks = 32;
inline constexpr unsigned study_threads = 512;

struct Lattice {
  // A study's record is exp(z . beta), its covariates, and its alpha.
  [[nodiscard]] constexpr unsigned record_size() const { return sizes.covariates + 2; }

  Sizes sizes;
  const float* volume;  // the voxel volume A on the mask, and 0 elsewhere
  const float* foci;    // the stack T of covariate sums over the foci
  float* records;
};

namespace kernels {

__global__ void SendToCovariates(Lattice lattice, const float* predictors) {
  for (unsigned i = threadIdx.x; i < lattice.sizes.studies; i += blockDim.x) {
    lattice.records[i * lattice.record_size()] = expf(predictors[i]);
  }
}

__global__ void SaveRFX(Lattice lattice, const unsigned* publication, const float* alpha) {
  for (unsigned i = threadIdx.x; i < lattice.sizes.studies; i += blockDim.x) {
    lattice.records[(i + 1) * lattice.record_size() - 1] = alpha[publication[i]];
  }
}

class KahanSum {
 public:
  __device__ void add(float term) {
    const float corrected = term - lost_;
    const float next = sum_ + corrected;
    lost_ = (next - sum_) - corrected;
    sum_ = next;
  }

  // Outside the mask the sum may have overflowed, so it is replaced by 0 and not multiplied by 0.
  __device__ float times(float volume) const { return volume == 0 ? 0 : volume * sum_; }

 private:
  float sum_ = 0;
  float lost_ = 0;
};

// Calls visit(intensity, covariates) for each study. Records pass through shared memory 42 at a
// time, so the whole block must call it.
template <unsigned capacity, class Visit>
__device__ void visit_studies(const Lattice& lattice, const float* sigma, const float* field,
                              unsigned site, const Visit& visit) {
  constexpr unsigned tile_studies = 42;
  __shared__ float tile[tile_studies * (capacity + 2)];
  const Sizes& sizes = lattice.sizes;
  float effect[capacity];
#pragma unroll
  for (unsigned k = 0; k < capacity; ++k) {
    effect[k] = k < sizes.fields ? sigma[k] * field[k * sizes.sites() + site] : 0;
  }
  for (unsigned first = 0; first < sizes.studies; first += tile_studies) {
    const unsigned words = min(tile_studies, sizes.studies - first) * lattice.record_size();
    __syncthreads();
    for (unsigned i = threadIdx.x; i < words; i += blockDim.x) {
      tile[i] = lattice.records[first * lattice.record_size() + i];
    }
    __syncthreads();
    for (const float* record = tile; record < tile + words; record += lattice.record_size()) {
      float z[capacity];
      float exponent = 0;
#pragma unroll
      for (unsigned j = 0; j < capacity; ++j) {
        z[j] = j < sizes.covariates ? record[1 + j] : 0;
        exponent += z[j] * effect[j];
      }
      visit(record[0] * record[1 + sizes.covariates] * expf(exponent), z);
    }
  }
}

template <unsigned capacity>
__global__ void GradFirst(Lattice lattice, const float* sigma, const float* field, float* q,
                          Complex* small) {
  const Sizes& sizes = lattice.sizes;
  const unsigned site = thread_number();
  KahanSum sums[capacity];
  visit_studies<capacity>(lattice, sigma, field, min(site, sizes.sites() - 1),
                          [&](float intensity, const float* z) {
#pragma unroll
                            for (unsigned j = 0; j < capacity; ++j) sums[j].add(z[j] * intensity);
                          });
  if (site >= sizes.sites()) return;
#pragma unroll
  for (unsigned j = 0; j < capacity; ++j) {
    const float total = sums[j].times(lattice.volume[site]);
    const unsigned i = j * sizes.sites() + site;
    if (j < sizes.covariates) q[site * sizes.covariates + j] = total;
    if (j < sizes.fields) small[i] = {sigma[j] * (lattice.foci[i] - total), 0};
  }
}

template <unsigned capacity>
__global__ void LikFirst(Lattice lattice, const float* gamma, const float* sigma,
                         const float* field, float* terms) {
  const Sizes& sizes = lattice.sizes;
  const unsigned site = thread_number();
  KahanSum sum;
  visit_studies<capacity>(lattice, sigma, field, min(site, sizes.sites() - 1),
                          [&](float intensity, const float*) { sum.add(intensity); });
  if (site >= sizes.sites()) return;
  float term = -sum.times(lattice.volume[site]);
  for (unsigned k = 0; k < sizes.fields; ++k) {
    const unsigned i = k * sizes.sites() + site;
    term += sigma[k] * lattice.foci[i] * field[i] - gamma[i] * gamma[i] / 2;
  }
  terms[site] = term;
}

// Sums term(i, j) over i, for each j below `count`, into partials[j * sum_blocks + block].
template <unsigned capacity, class Term>
__device__ void sum_by_block(unsigned items, unsigned count, double* partials, const Term& term) {
  __shared__ double tree[block_threads];
  double own[capacity] = {};
#pragma unroll 4
  for (unsigned i = thread_number(); i < items; i += sum_blocks * block_threads) {
#pragma unroll
    for (unsigned j = 0; j < capacity; ++j) own[j] += term(i, min(j, count - 1));
  }
#pragma unroll
  for (unsigned j = 0; j < capacity; ++j) {
    if (j >= count) break;
    tree[threadIdx.x] = own[j];
    for (unsigned half = block_threads / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
    }
    if (threadIdx.x == 0) partials[j * sum_blocks + blockIdx.x] = tree[0];
    __syncthreads();
  }
}

template <unsigned capacity>
__global__ void GradBeta(Sizes sizes, const float* q, double* partials) {
  sum_by_block<capacity>(sizes.sites(), sizes.covariates, partials,
                         [&](unsigned site, unsigned j) { return q[site * sizes.covariates + j]; });
}

// Sums the inner product of the residual R_k with stack_k, for each field.
template <unsigned capacity>
__device__ void sum_with_residual(const Lattice& lattice, const float* q, const float* stack,
                                  double* partials) {
  const Sizes& sizes = lattice.sizes;
  sum_by_block<capacity>(sizes.sites(), sizes.fields, partials, [&](unsigned site, unsigned k) {
    const unsigned i = k * sizes.sites() + site;
    return (lattice.foci[i] - q[site * sizes.covariates + k]) * stack[i];
  });
}

template <unsigned capacity>
__global__ void GradSigma(Lattice lattice, const float* q, const float* field, double* partials) {
  sum_with_residual<capacity>(lattice, q, field, partials);
}

template <unsigned capacity>
__global__ void GradRho(Lattice lattice, const float* q, const float* slope, double* partials) {
  sum_with_residual<capacity>(lattice, q, slope, partials);
}

__global__ void LikSecond(unsigned sites, const float* terms, double* partials) {
  sum_by_block<1>(sites, 1, partials, [&](unsigned site, unsigned) { return terms[site]; });
}

__global__ void KineticFirst(unsigned count, const float* momentum, double* partials) {
  sum_by_block<1>(count, 1, partials,
                  [&](unsigned i, unsigned) { return double{momentum[i]} * momentum[i]; });
}

// One thread for each study scans the whole grid.
__global__ void rfxSum(Lattice lattice, const float* sigma, const float* field, double* sums) {
  const Sizes& sizes = lattice.sizes;
  for (unsigned i = threadIdx.x; i < sizes.studies; i += blockDim.x) {
    const float* z = lattice.records + i * lattice.record_size() + 1;
    double sum = 0;
    for (unsigned site = 0; site < sizes.sites(); ++site) {
      if (lattice.volume[site] == 0) continue;
      double effect = 0;
      for (unsigned k = 0; k < sizes.fields; ++k) {
        effect += double{z[k]} * sigma[k] * field[k * sizes.sites() + site];
      }
      sum += exp(effect);
    }
    sums[i] = sum;
  }
}

}  // namespace kernels
}  // namespace hmc::original

// The original's kernels over all pairs. A block serves a walker; a thread owns a particle and
// loops over tiles of its partners in shared memory.
#pragma once

#include "plugins/spline/original/pair.cuh"

namespace spline::original {

// The sum over the block, by a tree in shared memory.
__device__ inline float block_sum(float value) {
  __shared__ float tree[max_threads];
  __syncthreads();
  tree[threadIdx.x] = value;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) tree[threadIdx.x] += tree[threadIdx.x + half];
    __syncthreads();
  }
  return tree[0];
}

// Calls visit(d, whether the pair counts) for each partner. The whole block must call it.
template <class Visit>
__device__ void for_each_partner(const Pass& pass, int owner, const Visit& visit) {
  __shared__ Vec tile[max_threads];
  const int threads = blockDim.x;
  const bool exists = owner < pass.owners.last;
  const Vec x =
      exists ? pass.cell.wrapped_into_cell(load(pass.owners.of(blockIdx.x), owner)) : Vec{};
  const float* const partners = pass.partners.of(blockIdx.x);
  for (int first = pass.partners.first; first < pass.partners.last; first += threads) {
    const int count = min(threads, pass.partners.last - first);
    __syncthreads();
    if (static_cast<int>(threadIdx.x) < count) {
      tile[threadIdx.x] = pass.cell.wrapped_into_cell(load(partners, first + threadIdx.x));
    }
    __syncthreads();
    for (int k = 0; k < count; ++k) {
      visit(pass.cell.nearest(x - tile[k]), exists && !pass.is_self(owner, first + k));
    }
  }
}

__device__ inline Field field_of(const Pass& pass, const SharedSpline& staged, int owner) {
  Field field;
  for_each_partner(pass, owner, [&](Vec d, bool counts) {
    if (counts) staged.add(pass.spline, d, field);
  });
  return field;
}

__global__ void sum_kernel(Pass pass, float weight, float* sums) {
  __shared__ SharedSpline staged;
  staged.fill(pass.spline);
  float sum = 0;
  for (int first = pass.owners.first; first < pass.owners.last; first += blockDim.x) {
    sum += field_of(pass, staged, first + threadIdx.x).value;
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] += weight * sum;
}

__global__ void grad_lapl_kernel(Pass pass, std::size_t n, float* rows) {
  __shared__ SharedSpline staged;
  staged.fill(pass.spline);
  for (int first = pass.owners.first + blockIdx.y * blockDim.x; first < pass.owners.last;
       first += gridDim.y * blockDim.x) {
    const int owner = first + threadIdx.x;
    const Field field = field_of(pass, staged, owner);
    if (owner >= pass.owners.last) continue;
    float* const row = rows + 4 * (blockIdx.x * n + owner);
    store(row, load(row, 0) - field.gradient);
    row[3] -= field.laplacian;
  }
}

// A block is one warp, whose threads add to the bins one at a time. The bins are double because
// each receives the terms of a whole walker serially.
__global__ void derivs_kernel(Pass pass, std::size_t n, const float* gradients, float weight,
                              float* derivs, std::size_t stride) {
  __shared__ SharedSpline staged;
  __shared__ double bins[2 * (max_parameters + 4)];
  const Spline& spline = pass.spline;
  const int used = 2 * (spline.parameters + 4);
  for (int k = threadIdx.x; k < used; k += blockDim.x) bins[k] = 0;
  staged.fill(spline);
  for (int first = pass.owners.first; first < pass.owners.last; first += blockDim.x) {
    const int owner = first + threadIdx.x;
    const Vec gradient = owner < pass.owners.last ? load(gradients, blockIdx.x * n + owner) : Vec{};
    for_each_partner(pass, owner, [&](Vec d, bool counts) {
      const float r = norm(d);
      unsigned waiting = __ballot_sync(~0U, counts && r < spline.cutoff);
      if (waiting == 0) return;
      const Interval in = SharedSpline::interval(spline, fminf(r, spline.cutoff));
      const float slope = spline.per_h * (1 + dot(d, gradient)) / r;
      const float bend = 0.5f * spline.per_h * spline.per_h;
      float terms[8];
      for (int a = 0; a < 4; ++a) {
        terms[2 * a] = -weight * staged.basis(0, a, in.t);
        terms[2 * a + 1] = bend * staged.basis(2, a, in.t) + slope * staged.basis(1, a, in.t);
      }
      for (; waiting != 0; waiting &= waiting - 1) {
        if (static_cast<int>(threadIdx.x) == __ffs(waiting) - 1) {
          for (int k = 0; k < 8; ++k) bins[2 * in.index + k] += terms[k];
        }
        __syncwarp();
      }
    });
  }
  __syncthreads();
  for (int k = threadIdx.x; k < used; k += blockDim.x) {
    derivs[blockIdx.x * stride + k] += static_cast<float>(bins[k]);
  }
}

}  // namespace spline::original

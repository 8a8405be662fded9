// The published kernels that compute the fields from gamma, and gamma's gradient from the residual,
// under their published names. `small` holds one complex stack, and `big` holds two.
#pragma once

#include "plugins/hmc/common/device/totals.hpp"
#include "plugins/hmc/operation/sizes.hpp"

namespace hmc::original::kernels {

__device__ inline unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void FindBaseBig(Sizes sizes, const float* distance, const float* rho, Complex* big) {
  const unsigned i = thread_number();
  if (i >= sizes.stack()) return;
  const float power = powf(distance[i % sizes.sites()], static_cast<float>(distance_power));
  const float correlation = expf(-rho[i / sizes.sites()] * power / 100);
  big[i] = {correlation, 0};
  big[sizes.stack() + i] = {power * correlation, 0};
}

__global__ void LoadVec(unsigned count, const float* gamma, Complex* small) {
  const unsigned i = thread_number();
  if (i < count) small[i] = {gamma[i], 0};
}

// An eigenvalue that rounding has made negative counts as zero.
__global__ void DragEigenBig(unsigned count, Complex* big, float* roots) {
  const unsigned i = thread_number();
  if (i >= count) return;
  const float root = sqrtf(fmaxf(big[i].re, 0));
  const float ratio = root > 0 ? big[count + i].re / root : 0;
  big[i] = {root, 0};
  big[count + i] = {ratio, 0};
  roots[i] = root;
}

__global__ void LoadAddVec(unsigned count, float scale, const Complex* small, Complex* big) {
  const unsigned i = thread_number();
  if (i >= count) return;
  const Complex value = small[i];
  const float first = scale * big[i].re;
  const float second = scale * big[count + i].re;
  big[i] = {first * value.re, first * value.im};
  big[count + i] = {second * value.re, second * value.im};
}

// The second half of `big` holds -200 du / d rho.
__global__ void DragRealBig(unsigned count, float scale, const Complex* big, float* field,
                            float* slope) {
  const unsigned i = thread_number();
  if (i >= count) return;
  const float second = big[count + i].re;
  field[i] = scale * big[i].re;
  slope[i] = scale * second * -0.005F;
}

__global__ void LoadAddVecSecond(unsigned count, float scale, const float* roots, Complex* small) {
  const unsigned i = thread_number();
  if (i >= count) return;
  const float factor = scale * roots[i];
  const Complex value = small[i];
  small[i] = {factor * value.re, factor * value.im};
}

__global__ void DragRealGrad(unsigned count, float scale, const Complex* small, const float* gamma,
                             float* gradient) {
  const unsigned i = thread_number();
  if (i < count) gradient[i] = scale * small[i].re - gamma[i];
}

// This is not a published kernel. It copies the output of hmc/eigenvalues from `big`.
__global__ void copy_octants(Sizes sizes, const Complex* big, float* root, float* slope) {
  const Extents octant = sizes.grid.octant();
  const unsigned i = thread_number();
  if (i >= sizes.fields * octant.volume()) return;
  const unsigned from =
      i / octant.volume() * sizes.sites() + sizes.grid.index(octant.voxel(i % octant.volume()));
  root[i] = big[from].re;
  slope[i] = big[sizes.stack() + from].re * -0.005F;
}

}  // namespace hmc::original::kernels

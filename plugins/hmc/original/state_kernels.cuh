// The published kernels that move, copy and accumulate the chain's state.
#pragma once

#include "plugins/hmc/common/chain/maps.hpp"
#include "plugins/hmc/common/chain/rules.hpp"
#include "plugins/hmc/original/field_kernels.cuh"

namespace hmc::original::kernels {

__global__ void Update(unsigned count, float time, const float* x, float* y) {
  const unsigned i = thread_number();
  if (i < count) y[i] += time * x[i];
}

__global__ void UpdateScalars(float epsilon, const float* momenta, const float* mass,
                              float* scalars) {
  scalars[threadIdx.x] += epsilon * momenta[threadIdx.x] / mass[threadIdx.x];
}

// A flag of -1 means that rho was reflected, and its momentum must still change sign.
__global__ void UpdateSecond(float time, const float* gradient, float* flags, float* momenta) {
  momenta[threadIdx.x] = flags[threadIdx.x] * momenta[threadIdx.x] + time * gradient[threadIdx.x];
  flags[threadIdx.x] = 1;
}

__global__ void SetElement(float* element, float value) { *element = value; }

__global__ void CrossVector(const float* mass, float* momenta) {
  momenta[threadIdx.x] *= sqrtf(mass[threadIdx.x]);
}

__global__ void Replace(unsigned count, const float* from, float* to) {
  const unsigned i = thread_number();
  if (i < count) to[i] = from[i];
}

__global__ void saveGPs(AddToMaps add) {
  add.differences = false;
  if (thread_number() < add.sizes.sites()) add(thread_number());
}

__global__ void saveGPsDiff(AddToMaps add) {
  if (thread_number() < add.sizes.sites()) add(thread_number());
}

__global__ void Print(Sizes sizes, unsigned iteration, const float* scalars) {
  print_scalars(sizes, iteration, scalars);
}

}  // namespace hmc::original::kernels

// One-body sums, with one thread per electron. A thread reads the list of ions for its bin.
#pragma once

#include "plugins/spline/common/ion_lists.hpp"
#include "plugins/spline/tuned/tools.cuh"

namespace spline::tuned {

inline constexpr int electron_threads = 128;

// The arguments of the one-body kernels. No block spans two walkers.
struct OneBodyArgs {
  Brick brick;
  IonLists ions;
  const float* electrons;
  unsigned n;

  [[nodiscard]] GH_HOST_DEVICE unsigned blocks_per_walker(unsigned threads) const {
    return (n + threads - 1) / threads;
  }
  __device__ std::size_t walker() const { return blockIdx.x / blocks_per_walker(blockDim.x); }
  __device__ unsigned electron() const {
    return blockIdx.x % blocks_per_walker(blockDim.x) * blockDim.x + threadIdx.x;
  }
  __device__ bool exists() const { return electron() < n; }
  __device__ std::size_t row() const { return walker() * n + min(electron(), n - 1); }
  __device__ Vec point() const { return brick.place(load(electrons, row())); }
};

__global__ void one_body_sum_kernel(OneBodyArgs args, PackedTables tables, double* totals) {
  const Vec point = args.point();
  const Splines splines = tables.staged();
  const float sum = warp_sums<1>({args.exists() ? args.ions.field(splines, point).value : 0});
  if (lane() == 0) atomicAdd(totals + args.walker(), double{sum});
}

__global__ void one_body_grad_lapl_kernel(OneBodyArgs args, PackedTables tables, float4* output) {
  const Vec point = args.point();
  const Splines splines = tables.staged();
  if (!args.exists()) return;
  const Field field = args.ions.field(splines, point);
  const Vec gradient = args.brick.from_brick_axes(field.gradient);
  output[args.row()] = float4{-gradient.x, -gradient.y, -gradient.z, -field.laplacian};
}

// The grid has a row of blocks for each species.
__global__ void one_body_derivs_kernel(OneBodyArgs args, const Knots* all_knots,
                                       const float* gradients, int coefficients, double* totals) {
  const DerivativeSums bins{coefficients};
  const int own_species = blockIdx.y;
  const Knots knots = all_knots[first_species + own_species];
  if (args.exists()) {
    const Vec gradient = args.brick.to_brick_axes(load(gradients, args.row()));
    args.ions.for_each_near(args.point(), [&](int species, Vec d) {
      if (species == own_species) add_derivatives(knots, Pair{d}, gradient, bins);
    });
  }
  bins.flush(totals + (args.walker() * gridDim.y + own_species) * 2 * coefficients, 1);
}

}  // namespace spline::tuned

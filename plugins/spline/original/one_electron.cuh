// The original's kernels for one electron. There is one block per walker or job. A thread owns one
// partner of each tile, and the old position is evaluated again each time.
#pragma once

#include "plugins/spline/operation/operations.hpp"
#include "plugins/spline/original/all_pairs.cuh"

namespace spline::original {

__global__ void eval_vgl_kernel(Spline spline, const float* radii, std::size_t count, float* vgl) {
  __shared__ SharedSpline staged;
  staged.fill(spline);
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) store(vgl + 3 * i, staged.evaluate(spline, radii[i]));
}

// Walker w has row `w * stride` of the proposals and of the results.
struct Moves {
  int electron;
  const float* proposals;
  float* results;
  std::size_t stride;
};

template <bool change, bool gradient>
__global__ void move_kernel(Pass pass, Moves moves, bool adds) {
  __shared__ SharedSpline staged;
  const std::size_t row = blockIdx.x * moves.stride;
  const Vec from = pass.cell.wrapped_into_cell(load(pass.owners.of(blockIdx.x), moves.electron));
  const Vec to = change ? pass.cell.wrapped_into_cell(load(moves.proposals, row)) : from;
  const float* const partners = pass.partners.of(blockIdx.x);
  staged.fill(pass.spline);
  Field field;
  for (int j = pass.partners.first + threadIdx.x; j < pass.partners.last; j += blockDim.x) {
    if (pass.is_self(moves.electron, j)) continue;
    const Vec x = pass.cell.wrapped_into_cell(load(partners, j));
    staged.add(pass.spline, pass.cell.nearest(to - x), field);
    if (change) field.value -= staged.evaluate(pass.spline, norm(pass.cell.nearest(from - x))).x;
  }
  const MoveOutputs wanted{change, gradient};
  const float sums[4] = {field.value, field.gradient.x, field.gradient.y, field.gradient.z};
  float mine = 0;
  for (int c = 0; c < wanted.width(); ++c) {
    const float sum = block_sum(sums[wanted.first() + c]);
    if (static_cast<int>(threadIdx.x) == c) mine = sum;
  }
  if (static_cast<int>(threadIdx.x) >= wanted.width()) return;
  float& result = moves.results[row * wanted.width() + threadIdx.x];
  result = adds ? result + mine : mine;
}

// A block is one warp. Jobs of spin-down electrons, from `up` on, take the functor `for_down`.
__global__ void nl_ratio_kernel(Pass pass, Spline for_down, int up, const int* jobs, int count,
                                const float* points, float* ratios) {
  constexpr int row = 33;  // padded, so that a thread can add a row up without bank conflicts
  __shared__ SharedSpline staged;
  extern __shared__ float changes[];
  auto* const targets = reinterpret_cast<Vec*>(changes + row * count);
  const std::size_t job = blockIdx.x;
  const int walker = jobs[2 * job];
  const int electron = jobs[2 * job + 1];
  const Spline spline = electron < up ? pass.spline : for_down;
  for (int q = threadIdx.x; q < count; q += blockDim.x) {
    targets[q] = pass.cell.wrapped_into_cell(load(points, job * count + q));
  }
  for (int q = 0; q < count; ++q) changes[row * q + threadIdx.x] = 0;
  const Vec from = pass.cell.wrapped_into_cell(load(pass.owners.of(walker), electron));
  const float* const partners = pass.partners.of(walker);
  staged.fill(spline);
  for (int j = pass.partners.first + threadIdx.x; j < pass.partners.last; j += blockDim.x) {
    if (pass.is_self(electron, j)) continue;
    const Vec x = pass.cell.wrapped_into_cell(load(partners, j));
    const auto u = [&](Vec y) { return staged.evaluate(spline, norm(pass.cell.nearest(y - x))).x; };
    const float before = u(from);
    for (int q = 0; q < count; ++q) changes[row * q + threadIdx.x] += u(targets[q]) - before;
  }
  __syncthreads();
  for (int q = threadIdx.x; q < count; q += blockDim.x) {
    float change = 0;
    for (int k = 0; k < 32; ++k) change += changes[row * q + k];
    ratios[job * count + q] *= expf(-change);
  }
}

__global__ void update_kernel(float* const* walkers, int electron, const float* proposals,
                              const int* accepted) {
  if (threadIdx.x >= 3 || accepted[blockIdx.x] == 0) return;
  walkers[blockIdx.x][3 * electron + threadIdx.x] = proposals[3 * blockIdx.x + threadIdx.x];
}

// The sweep's update. It also makes the Metropolis decision, so the host need not wait for each
// move.
__global__ void decide_kernel(float* const* walkers, Moves moves, const float* uniforms,
                              int* accepted) {
  if (threadIdx.x >= 3) return;
  const std::size_t row = blockIdx.x * moves.stride;
  const bool accepts = metropolis_accepts(moves.results[4 * row], uniforms[row]);
  if (threadIdx.x == 0) accepted[row] = accepts ? 1 : 0;
  if (!accepts) return;
  walkers[blockIdx.x][3 * moves.electron + threadIdx.x] = moves.proposals[3 * row + threadIdx.x];
}

}  // namespace spline::original

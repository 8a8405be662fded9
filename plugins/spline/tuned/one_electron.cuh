// Kernels that are bound by memory or by launch latency. Each operation is one launch, which issues
// its first loads before it copies the tables to shared memory.
#pragma once

#include "plugins/spline/common/brick.hpp"
#include "plugins/spline/operation/operations.hpp"
#include "plugins/spline/tuned/tools.cuh"

namespace spline::tuned {

inline constexpr int radius_threads = 256;
inline constexpr int max_move_warps = 16;

// Results pass through shared memory, so that the stores are coalesced.
template <int each>
__global__ void __launch_bounds__(radius_threads)
    eval_vgl_kernel(PackedTables tables, const float* radii, std::size_t count, float* vgl) {
  constexpr int tile = each * radius_threads;
  __shared__ float results[3 * tile];
  const std::size_t first = std::size_t{blockIdx.x} * tile;
  const int size = count - first < tile ? static_cast<int>(count - first) : tile;
  float r[each];
  for (int k = 0; k < each; ++k) {
    const int i = k * radius_threads + threadIdx.x;
    r[k] = i < size ? radii[first + i] : 0;
  }
  const Splines splines = tables.staged();
  for (int k = 0; k < each; ++k) {
    store(results + 3 * (k * radius_threads + threadIdx.x),
          evaluate(splines.knots[0], splines.cubics, r[k]));
  }
  __syncthreads();
  for (int k = 0; k < 3 * each; ++k) {
    const int i = k * radius_threads + threadIdx.x;
    if (i < 3 * size) vgl[3 * first + i] = results[i];
  }
}

struct Moves {
  const float* electrons;
  int n;
  int up;
  int electron;
  const float* proposals;  // null for the gradient at the old position
  // Wrapped into the brick and tagged with their functor; null for the two-body factor.
  const Site* ions;
  int partners;
  MoveOutputs wanted;
  float* results;

  // Returns partner j. An electron is not yet wrapped into the brick. The moving electron itself,
  // and indices past the end, get the tag -1.
  template <bool one_body>
  __device__ Site partner(const float* walker, int j) const {
    if (j >= partners) return {{}, -1};
    if (one_body) return ions[j];
    return {load(walker, j), j == electron ? -1 : (electron < up ? 0 : 1) + (j < up ? 0 : 1)};
  }
};

// One block per walker. A thread loads its next partner before it works on the current one.
template <bool one_body, bool is_moved>
__global__ void __launch_bounds__(32 * max_move_warps)
    move_kernel(Brick brick, PackedTables tables, Moves moves) {
  __shared__ float partial[max_move_warps][4];
  const float* const walker = moves.electrons + std::size_t{blockIdx.x} * 3 * moves.n;
  Site next = moves.partner<one_body>(walker, threadIdx.x);
  Vec from = load(walker, moves.electron);
  Vec to = is_moved ? load(moves.proposals, blockIdx.x) : from;
  const Splines splines = tables.staged();
  from = brick.place(from);
  to = brick.place(to);

  Change change;
  for (int j = threadIdx.x; j < moves.partners; j += blockDim.x) {
    const Site partner = next;
    next = moves.partner<one_body>(walker, j + blockDim.x);
    if (partner.tag < 0) continue;
    const Vec x = one_body ? partner.at : brick.place(partner.at);
    const Pair after{brick.nearest(to - x)};
    change.add(splines.knots[partner.tag], splines.cubics,
               is_moved ? Pair{brick.nearest(from - x)} : after, after);
  }
  const Vec gradient = brick.from_brick_axes(change.gradient);
  const float sum = warp_sums<4>({is_moved ? change.value : 0, gradient.x, gradient.y, gradient.z});
  if (lane() % 8 == 0) partial[threadIdx.x / 32][lane() / 8] = sum;
  __syncthreads();
  if (static_cast<int>(threadIdx.x) >= moves.wanted.width()) return;
  float total = 0;
  for (unsigned w = 0; w < blockDim.x / 32; ++w) {
    total += partial[w][moves.wanted.first() + threadIdx.x];
  }
  moves.results[blockIdx.x * moves.wanted.width() + threadIdx.x] = total;
}

// One thread per coordinate. The volatile load is issued without waiting for `accepted`.
__global__ void update_kernel(float* electron, std::size_t stride, const float* proposals,
                              const int* accepted, unsigned coordinates) {
  const unsigned k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= coordinates) return;
  const float proposed = *static_cast<const volatile float*>(proposals + k);
  if (accepted[k / 3] != 0) electron[k / 3 * stride + k % 3] = proposed;
}

}  // namespace spline::tuned

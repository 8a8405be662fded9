// What the tuned kernels share: sums over a warp, and the tables in shared memory.
#pragma once

#include "plugins/spline/common/cubics.hpp"

namespace spline::tuned {

inline constexpr unsigned all_lanes = ~0U;

__device__ inline int lane() { return threadIdx.x % 32; }

// The shuffle tells the compiler that this value is uniform, so branches on it do not diverge.
__device__ inline int warp() { return __shfl_sync(all_lanes, threadIdx.x / 32, 0); }

__device__ inline Vec from_lane(Vec v, int source) {
  return {__shfl_sync(all_lanes, v.x, source), __shfl_sync(all_lanes, v.y, source),
          __shfl_sync(all_lanes, v.z, source)};
}

// The bounding box over each group of `width` lanes. Every lane of the group gets it.
__device__ inline Box box_over_lanes(BoundingBox bounds, int width = 32) {
  for (int mask = width / 2; mask > 0; mask /= 2) {
    bounds.low = lower(bounds.low, from_lane(bounds.low, lane() ^ mask));
    bounds.high = upper(bounds.high, from_lane(bounds.high, lane() ^ mask));
  }
  return bounds.box();
}

// An inclusive prefix sum over the warp.
__device__ inline int running_sum(int value) {
  for (int distance = 1; distance < 32; distance *= 2) {
    const int below = __shfl_up_sync(all_lanes, value, distance);
    if (lane() >= distance) value += below;
  }
  return value;
}

// Adds up each of `count` values over the warp; lane l gets the sum of value l * count / 32. Each
// step halves the values that a lane still holds, so 32 sums cost 31 shuffles.
template <std::size_t count>
__device__ float warp_sums(const std::array<float, count>& values, int mask = 16) {
  if constexpr (count == 1) {
    float sum = values[0];
    for (; mask > 0; mask /= 2) sum += __shfl_xor_sync(all_lanes, sum, mask);
    return sum;
  } else {
    const bool keeps_upper = (lane() & mask) != 0;
    std::array<float, count / 2> kept;
#pragma unroll
    for (std::size_t k = 0; k < count / 2; ++k) {
      const float low = values[k];
      const float high = values[k + count / 2];
      kept[k] =
          (keeps_upper ? high : low) + __shfl_xor_sync(all_lanes, keeps_upper ? low : high, mask);
    }
    return warp_sums(kept, mask / 2);
  }
}

// The cubics, followed by the knots, in one array that a block copies to dynamic shared memory.
struct PackedTables {
  const Cubic* rows;
  int cubics;
  int functors;

  [[nodiscard]] std::size_t bytes() const { return (cubics + functors) * sizeof(Cubic); }

  __device__ const Knots* knots() const { return reinterpret_cast<const Knots*>(rows + cubics); }

  // Copies the tables to shared memory. The whole block must call it.
  __device__ Splines staged() const {
    extern __shared__ Cubic staged_rows[];
    for (int k = threadIdx.x; k < cubics + functors; k += blockDim.x) staged_rows[k] = rows[k];
    __syncthreads();
    return {reinterpret_cast<const Knots*>(staged_rows + cubics), staged_rows};
  }

  // The dynamic shared memory that follows the tables.
  template <class T>
  __device__ T* after() const {
    extern __shared__ Cubic staged_rows[];
    return reinterpret_cast<T*>(staged_rows + cubics + functors);
  }
};

// Sums of derivatives in dynamic shared memory, with a column for each thread, so that adding to
// them needs no atomics.
class DerivativeSums {
 public:
  static constexpr int threads = 64;
  static std::size_t bytes(int coefficients) { return 2 * coefficients * row * sizeof(float); }

  __device__ explicit DerivativeSums(int coefficients) : count_{2 * coefficients} {
    for (int b = 0; b < count_; ++b) at(b, lane()) = 0;
  }

  __device__ void operator()(int q, float basis, float kinetic) const {
    at(2 * q, lane()) += basis;
    at(2 * q + 1, lane()) += kinetic;
  }

  // Adds the warp's columns to a functor's totals, and zeroes them.
  __device__ void flush(double* totals, double kinetic_weight) const {
    __syncwarp();
    for (int b = lane(); b < count_; b += 32) {
      double sum = 0;
      for (int column = 0; column < 32; ++column) {
        sum += at(b, column);
        at(b, column) = 0;
      }
      if (sum != 0) atomicAdd(totals + b, b % 2 == 0 ? -sum : kinetic_weight * sum);
    }
    __syncwarp();
  }

 private:
  static constexpr int row = threads + 1;  // padded, so that a flush has no bank conflicts

  __device__ static float& at(int bin, int column) {
    extern __shared__ float bins[];
    return bins[bin * row + threadIdx.x / 32 * 32 + column];
  }

  int count_;
};

// Converts the totals to float. They were added atomically in double, where the order hardly
// matters.
__global__ void narrow_kernel(const double* totals, std::size_t count, float* output) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) output[i] = static_cast<float>(totals[i]);
}

}  // namespace spline::tuned

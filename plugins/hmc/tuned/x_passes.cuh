// The passes along x, between the rows and real space. A block keeps its lines in shared memory,
// where it packs each pair of real rows into one complex line, or unpacks it.
#pragma once

#include "plugins/hmc/tuned/layout.cuh"
#include "plugins/hmc/tuned/row_pairs.hpp"

namespace hmc::pruned {

template <class S>
struct XMemory {
  Complex values[x_block_lines * S::X::pitch];
  RowPlace places[x_block_lines];
};

// Each function ends with a barrier if it writes shared memory.
template <class S>
class XLines {
 public:
  using X = typename S::X;
  using Arguments = Pass;
  using Memory = XMemory<S>;
  static constexpr unsigned threads = x_block_lines * X::threads;

  __device__ XLines(const Pass& pass, XMemory<S>& memory)
      : pass_{pass},
        memory_{memory},
        x_{memory.values + threadIdx.x % x_block_lines * X::pitch, pass.x_twiddles,
           threadIdx.x / x_block_lines},
        own_{pass.kept, pass.fields, threadIdx.x % x_block_lines, blockIdx.x} {
    if (threadIdx.x < x_block_lines) {
      memory.places[threadIdx.x] = {
          own_.y * pass.row_pitch<S>() + (own_.field * pass.kept.z + own_.z) * S::half_x,
          own_.field * S::grid().volume() + S::grid().index({0, own_.y, own_.z}), own_.rows};
    }
    __syncthreads();
  }

  __device__ Complex* values() const { return memory_.values; }
  __device__ unsigned pitch() const { return X::pitch; }

  // This thread's word of MaskByBlock::inside.
  __device__ std::uint32_t own_inside(const std::uint32_t* inside) const {
    return own_.rows > 0 && X::has_sites(x_.t) ? inside[own_.pair * X::site_threads + x_.t] : 0;
  }

  __device__ void inverse_from_rows() const {
    std::array<Values<2>, rounds(S::half_x)> pairs{};
    for_each<S::half_x>([&](unsigned round, Complex*, RowPlace place, unsigned kx) {
      if (place.count > 0) pairs[round][0] = pass_.rows[place.in_rows + kx];
      if (place.count > 1) pairs[round][1] = pass_.rows[place.in_rows + kx + pass_.row_pitch<S>()];
    });
    for_each<S::half_x>([&](unsigned round, Complex* line, RowPlace, unsigned kx) {
      const Complex second = times_i<1>(pairs[round][1]);
      line[X::wave_slot(mirror(kx))] = conjugate(pairs[round][0] - second);
      line[X::wave_slot(kx)] = pairs[round][0] + second;
    });
    __syncthreads();
    if (X::has_waves(x_.t)) x_.begin_inverse(x_.waves());
    __syncthreads();
    if (X::has_sites(x_.t)) x_.put_sites(x_.end_inverse());
    __syncthreads();
  }

  // A site is treated as zero unless its bit in `inside` is set.
  __device__ void forward_to_rows(std::uint32_t inside) const {
    if (X::has_sites(x_.t)) {
      auto values = x_.sites();
      static_assert(2 * std::tuple_size_v<decltype(values)> <= 32);
#pragma unroll
      for (unsigned j = 0; j < values.size(); ++j) {
        if ((inside & 1U << 2 * j) == 0) values[j].re = 0;
        if ((inside & 2U << 2 * j) == 0) values[j].im = 0;
      }
      x_.begin_forward(values);
    }
    __syncthreads();
    if (X::has_waves(x_.t)) x_.put_waves(x_.end_forward());
    __syncthreads();
    for_each<S::half_x>([&](unsigned, Complex* line, RowPlace place, unsigned kx) {
      const Complex wave = line[X::wave_slot(kx)];
      const Complex image = conjugate(line[X::wave_slot(mirror(kx))]);
      if (place.count > 0) pass_.rows[place.in_rows + kx] = 0.5F * (wave + image);
      if (place.count > 1) {
        pass_.rows[place.in_rows + kx + pass_.row_pitch<S>()] = 0.5F * times_i<-1>(wave - image);
      }
    });
  }

  __device__ static constexpr unsigned rounds(unsigned count) {
    return (x_block_lines * count + threads - 1) / threads;
  }

  // Divides the first `count` items of each line among the threads, and calls body(round, line,
  // place, item).
  template <unsigned count, class Body>
  __device__ void for_each(const Body& body) const {
#pragma unroll
    for (unsigned round = 0; round < rounds(count); ++round) {
      const unsigned i = threadIdx.x + round * threads;
      if ((round + 1) * threads > x_block_lines * count && i >= x_block_lines * count) break;
      body(round, memory_.values + i / count * X::pitch, memory_.places[i / count], i % count);
    }
  }

 private:
  __device__ static unsigned mirror(unsigned kx) { return kx == 0 ? 0 : X::length - kx; }

  const Pass& pass_;
  XMemory<S>& memory_;
  X x_;
  BlockLine own_;
};

// Transforms whole rows, without pruning.
template <class S>
__global__ void __launch_bounds__(XLines<S>::threads, 3)
    x_forward(Pass pass, const float* __restrict__ stack) {
  using X = typename S::X;
  __shared__ XMemory<S> memory;
  wait_for_earlier_kernels();
  const XLines<S> lines{pass, memory};
  lines.template for_each<X::length>([&](unsigned, Complex* line, RowPlace place, unsigned x) {
    line[X::site_slot(x)] = {place.count > 0 ? stack[place.in_stack + x] : 0,
                             place.count > 1 ? stack[place.in_stack + x + X::length] : 0};
  });
  __syncthreads();
  lines.forward_to_rows(~0U);
}

// If `subtrahend` is not null, that stack is subtracted from the result.
template <class S>
__global__ void __launch_bounds__(XLines<S>::threads, 3)
    x_inverse(Pass pass, const float* __restrict__ subtrahend, float* __restrict__ stack) {
  using X = typename S::X;
  __shared__ XMemory<S> memory;
  wait_for_earlier_kernels();
  const XLines<S> lines{pass, memory};
  lines.inverse_from_rows();
  Values<XLines<S>::rounds(X::length)> taken{};
  lines.template for_each<X::length>([&](unsigned round, Complex*, RowPlace place, unsigned x) {
    if (subtrahend != nullptr && place.count > 0) taken[round].re = subtrahend[place.in_stack + x];
    if (subtrahend != nullptr && place.count > 1)
      taken[round].im = subtrahend[place.in_stack + x + X::length];
  });
  lines.template for_each<X::length>(
      [&](unsigned round, Complex* line, RowPlace place, unsigned x) {
        const Complex value = line[X::site_slot(x)] - taken[round];
        if (place.count > 0) stack[place.in_stack + x] = value.re;
        if (place.count > 1) stack[place.in_stack + x + X::length] = value.im;
      });
}

}  // namespace hmc::pruned

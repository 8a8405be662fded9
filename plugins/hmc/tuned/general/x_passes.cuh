// The passes along x, between the planes and real space. A block keeps its lines in shared memory,
// where each pair of real rows is one complex line.
#pragma once

#include "plugins/hmc/tuned/general/layout.cuh"
#include "plugins/hmc/tuned/row_pairs.hpp"

namespace hmc::pruned::general {

// The pitch is odd, so that the threads of different lines are on different banks.
constexpr LineLayout x_layout(unsigned length) {
  const unsigned words = (length + 15) / 16;
  return {words, words, length | 1};
}

// Each function ends with a barrier if it writes shared memory.
class XLines {
 public:
  using Arguments = Pass;
  using Memory = std::array<RowPlace, x_block_lines>;
  static constexpr unsigned threads = 12 * x_block_lines;

  __device__ XLines(const Pass& pass, Memory& places)
      : pass_{pass},
        places_{places},
        own_{pass.kept, pass.fields, threadIdx.x % x_block_lines, blockIdx.x} {
    if (threadIdx.x < x_block_lines) {
      places[threadIdx.x] = {
          (own_.field * pass.kept.z + own_.z) * pass.plane_pitch() + own_.y / 2 * pass.octant.x,
          own_.field * pass.grid.volume() + pass.grid.index({0, own_.y, own_.z}), own_.rows};
    }
    __syncthreads();
  }

  __device__ Complex* values() const { return shared_values(); }
  __device__ unsigned pitch() const { return x_layout(pass_.grid.x).pitch; }

  __device__ void inverse_from_rows() const {
    const unsigned n = pass_.grid.x;
    for_each(pass_.octant.x, [&](Complex* line, RowPlace place, unsigned kx) {
      const Pair rows = place.count > 0 ? Pair{pass_.planes[place.in_rows + kx]} : Pair{};
      const Complex second = times_i<1>(rows.second);
      line[pass_.x.wave_slots[kx]] = rows.first + second;
      if (has_mirror(kx, n)) line[pass_.x.wave_slots[n - kx]] = conjugate(rows.first - second);
    });
    transform<1>(pass_.x, share());
  }

  __device__ void forward_to_rows() const {
    transform<-1>(pass_.x, share());
    for_each(pass_.octant.x, [&](Complex* line, RowPlace place, unsigned kx) {
      const Complex wave = line[pass_.x.wave_slots[kx]];
      const Complex image = conjugate(line[pass_.x.wave_slots[kx == 0 ? 0 : pass_.grid.x - kx]]);
      if (place.count == 0) return;
      pass_.planes[place.in_rows + kx] = {0.5F * (wave + image), 0.5F * times_i<-1>(wave - image)};
    });
  }

  // The words of MaskByBlock::inside for this thread's line.
  __device__ const std::uint32_t* own_inside(const std::uint32_t* inside) const {
    return inside + own_.pair * x_layout(pass_.grid.x).site_threads;
  }

  // A site is treated as zero unless its bit in `inside` is set.
  __device__ void forward_to_rows(const std::uint32_t* inside) const {
    const LineShare own = share();
    const unsigned words = x_layout(pass_.grid.x).site_threads;
    for (unsigned t = own.first; t < words && own_.rows > 0; t += own.step) {
      std::uint32_t bits = inside[t];
      for (unsigned x = t; x < pass_.grid.x; x += words, bits >>= 2) {
        Complex& value = values()[own.start + x];
        if ((bits & 1) == 0) value.re = 0;
        if ((bits & 2) == 0) value.im = 0;
      }
    }
    forward_to_rows();
  }

  // Calls body(line, place, item) for the first `count` items of each line.
  template <class Body>
  __device__ void for_each(unsigned count, const Body& body) const {
    constexpr unsigned step = threads / x_block_lines;
    const RowPlace place = places_[threadIdx.x / step];
    Complex* const line = values() + threadIdx.x / step * pitch();
#pragma unroll 4
    for (unsigned item = threadIdx.x % step; item < count; item += step) body(line, place, item);
  }

 private:
  __device__ LineShare share() const {
    return {threadIdx.x % x_block_lines * pitch(), 1, threadIdx.x / x_block_lines,
            threads / x_block_lines};
  }

  const Pass& pass_;
  const Memory& places_;
  BlockLine own_;
};

// Transforms whole rows, without pruning.
__global__ void __launch_bounds__(XLines::threads, 3)
    x_forward(const __grid_constant__ Pass pass, const float* __restrict__ stack) {
  __shared__ XLines::Memory memory;
  wait_for_earlier_kernels();
  const XLines lines{pass, memory};
  lines.for_each(pass.grid.x, [&](Complex* line, RowPlace place, unsigned x) {
    line[x] = {place.count > 0 ? stack[place.in_stack + x] : 0,
               place.count > 1 ? stack[place.in_stack + x + pass.grid.x] : 0};
  });
  lines.forward_to_rows();
}

// If `subtrahend` is not null, that stack is subtracted from the result.
__global__ void __launch_bounds__(XLines::threads, 3)
    x_inverse(const __grid_constant__ Pass pass, const float* __restrict__ subtrahend,
              float* __restrict__ stack) {
  __shared__ XLines::Memory memory;
  wait_for_earlier_kernels();
  const XLines lines{pass, memory};
  lines.inverse_from_rows();
  const auto put = [&](unsigned i, float value) {
    stack[i] = subtrahend == nullptr ? value : value - subtrahend[i];
  };
  lines.for_each(pass.grid.x, [&](Complex* line, RowPlace place, unsigned x) {
    if (place.count > 0) put(place.in_stack + x, line[x].re);
    if (place.count > 1) put(place.in_stack + x + pass.grid.x, line[x].im);
  });
}

}  // namespace hmc::pruned::general

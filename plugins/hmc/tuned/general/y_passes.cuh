// The passes along y, in place in the planes. A block has the lines of 16 successive kx.
#pragma once

#include "plugins/hmc/tuned/general/layout.cuh"

namespace hmc::pruned::general {

// A thread's part of a line: every 16th pair.
class YLine {
 public:
  static constexpr unsigned lines(const Pass& pass) {
    return pass.fields * pass.kept.z * pass.octant.x;
  }

  __device__ YLine(const Pass& pass, unsigned block)
      : pitch_{pass.octant.x}, values_{shared_values() + threadIdx.x % block_lines} {
    const unsigned line = block * block_lines + threadIdx.x % block_lines;
    exists_ = line < lines(pass);
    pairs_ = pass.plane(line / pitch_) + line % pitch_;
  }

  __device__ Complex& operator[](unsigned slot) const { return values_[slot * block_lines]; }

  // Calls use(i, pair) for i < count. Pairs from `stored` on are zeros.
  template <class Use>
  __device__ void load(unsigned count, unsigned stored, const Use& use) const {
    constexpr unsigned batch = 4;
    for (unsigned first = threadIdx.x / block_lines; first < count; first += batch * step) {
      std::array<Pair, batch> pairs{};
#pragma unroll
      for (unsigned n = 0; n < batch; ++n) {
        if (exists_ && first + n * step < stored) pairs[n] = pairs_[(first + n * step) * pitch_];
      }
#pragma unroll
      for (unsigned n = 0; n < batch; ++n) {
        if (first + n * step < count) use(first + n * step, pairs[n]);
      }
    }
  }

  // Stores make(i) for i < count.
  template <class Make>
  __device__ void store(unsigned count, const Make& make) const {
    if (!exists_) return;
#pragma unroll 2
    for (unsigned i = threadIdx.x / block_lines; i < count; i += step) pairs_[i * pitch_] = make(i);
  }

 private:
  static constexpr unsigned step = block_threads / block_lines;

  unsigned pitch_;
  Complex* values_;
  Pair* pairs_;
  bool exists_;
};

__global__ void __launch_bounds__(block_threads, 4) y_forward(const __grid_constant__ Pass pass) {
  wait_for_earlier_kernels();
  const YLine line{pass, blockIdx.x};
  const unsigned n = pass.grid.y;
  line.load((n + 1) / 2, (pass.kept.y + 1) / 2, [&](unsigned i, const Pair& rows) {
    line[2 * i] = rows.first;
    if (2 * i + 1 < n) line[2 * i + 1] = 2 * i + 1 < pass.kept.y ? rows.second : Complex{};
  });
  transform<-1>(pass.y, interleaved_lines());
  line.store(pass.octant.y, [&](unsigned ky) {
    const unsigned* const slots = pass.y.wave_slots;
    return Pair{line[slots[ky]], has_mirror(ky, n) ? line[slots[n - ky]] : Complex{}};
  });
}

// The blocks run in reverse order, so that they start with the data that the z pass left in the L2.
__global__ void __launch_bounds__(block_threads, 4) y_inverse(const __grid_constant__ Pass pass) {
  wait_for_earlier_kernels();
  const YLine line{pass, gridDim.x - 1 - blockIdx.x};
  const unsigned n = pass.grid.y;
  line.load(pass.octant.y, pass.octant.y, [&](unsigned ky, const Pair& waves) {
    line[pass.y.wave_slots[ky]] = waves.first;
    if (has_mirror(ky, n)) line[pass.y.wave_slots[n - ky]] = waves.second;
  });
  transform<1>(pass.y, interleaved_lines());
  line.store((pass.kept.y + 1) / 2, [&](unsigned i) {
    return Pair{line[2 * i], 2 * i + 1 < pass.kept.y ? line[2 * i + 1] : Complex{}};
  });
}

}  // namespace hmc::pruned::general

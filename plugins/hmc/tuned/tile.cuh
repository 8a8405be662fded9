// The transform along z of one tile, by one block.
#pragma once

#include "plugins/hmc/tuned/layout.cuh"

namespace hmc::pruned {

// A thread's part of a tile. Neighbouring threads have neighbouring lines.
template <class S>
struct Tile {
  using Z = typename S::Z;
  using Sites = typename Z::Sites;
  using Waves = typename Z::Waves;
  static constexpr unsigned threads = S::tile_lines * Z::threads;
  static constexpr unsigned shared_values = S::tile_lines * Z::pitch;
  static constexpr unsigned wave_stride = S::tile_lines * Z::wave_threads;
  static constexpr unsigned site_stride = S::tile_lines * Z::site_threads;
  static constexpr unsigned root_rounds = (S::tile_roots + threads - 1) / threads;

  __device__ Tile(const Pass& pass, unsigned field, unsigned tile, Complex* shared)
      : line{threadIdx.x % S::tile_lines},
        z{shared + line * Z::pitch, pass.z_twiddles, threadIdx.x / S::tile_lines},
        kept{pass.kept.z},
        columns{pass.columns + pass.column<S>(field, tile, 0) + threadIdx.x},
        first_wave{(field * S::tiles + tile) * S::tile_values + threadIdx.x} {}

  __device__ bool has_sites() const { return Z::has_sites(z.t); }
  __device__ bool has_waves() const { return Z::has_waves(z.t); }
  __device__ unsigned root(unsigned j) const {
    return S::root_in_tile(line, z.t + j * Z::wave_threads);
  }

  // The index of the root that this thread loads for the block in a round. Indices past the end
  // repeat the last root.
  __device__ static unsigned fetched_root(unsigned round) {
    return min(threadIdx.x + round * threads, S::tile_roots - 1);
  }
  __device__ static bool owns_root(unsigned round) {
    return threadIdx.x + round * threads < S::tile_roots;
  }

  __device__ Sites load_sites() const {
    Sites values{};
#pragma unroll
    for (unsigned j = 0; j < values.size(); ++j) {
      if (has_sites() && z.t + j * Z::site_threads < kept) {
        values[j] = columns[j * site_stride];
      }
    }
    return values;
  }

  // Each offset is added to the pointer separately. A 32-bit sum of indices might wrap, so the
  // compiler would spend a register on it.
  __device__ Waves load_waves(const Complex* spectra) const {
    Waves values{};
#pragma unroll
    for (unsigned j = 0; j < values.size(); ++j) {
      if (has_waves()) values[j] = load_streaming(spectra + first_wave + j * wave_stride);
    }
    return values;
  }

  __device__ void store_waves(Complex* spectra, const Waves& values) const {
#pragma unroll
    for (unsigned j = 0; j < values.size(); ++j) {
      if (has_waves()) store_streaming(spectra + first_wave + j * wave_stride, values[j]);
    }
  }

  __device__ Waves forward(const Sites& values) const {
    if (has_sites()) z.begin_forward(values);
    __syncthreads();
    return has_waves() ? z.end_forward() : Waves{};
  }

  __device__ void inverse_to_columns(const Waves& waves) const {
    if (has_waves()) z.begin_inverse(waves);
    __syncthreads();
    if (!has_sites()) return;
    const Sites values = z.end_inverse();
#pragma unroll
    for (unsigned j = 0; j < values.size(); ++j) {
      if (z.t + j * Z::site_threads < kept) columns[j * site_stride] = values[j];
    }
  }

  unsigned line;
  Z z;
  unsigned kept;
  Complex* columns;
  unsigned first_wave;
};

}  // namespace hmc::pruned

// The transform of a line of a * b values, as two rounds in registers with one exchange through
// shared memory. A site is a value in real space, and a wave is one in frequency space. Thread t <
// a holds the b sites t + a j, and thread t < b holds the a waves t + b j. The caller must put a
// barrier between the two rounds.
#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "plugins/hmc/tuned/butterflies.cuh"

namespace hmc::pruned {

template <unsigned a, unsigned b>
struct Line {
  static constexpr unsigned length = a * b;
  static constexpr unsigned threads = a > b ? a : b;
  static constexpr unsigned site_threads = a;
  static constexpr unsigned wave_threads = b;
  using Sites = Values<b>;
  using Waves = Values<a>;

  // A line's shared memory is a table of b rows. The odd pitches keep threads on different banks,
  // whether they run along a line or across lines.
  static constexpr unsigned row = a | 1;
  static constexpr unsigned pitch = row * b | 1;

  // Where to store a whole line in shared memory, so that each thread overwrites only what it
  // reads.
  static constexpr unsigned site_slot(unsigned site) { return site % a + site / a * row; }
  static constexpr unsigned wave_slot(unsigned wave) { return wave / b + wave % b * row; }

  static constexpr bool has_sites(unsigned t) { return a == threads || t < a; }
  static constexpr bool has_waves(unsigned t) { return b == threads || t < b; }

  static std::vector<Complex> make_twiddles() {
    std::vector<Complex> table;
    for (unsigned i = 0; i < threads * threads; ++i) {
      const double angle = 2 * std::numbers::pi * (i / threads * (i % threads)) / length;
      table.push_back({static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
    }
    return table;
  }

  __device__ Sites sites() const { return read<b>(t, row); }
  __device__ Waves waves() const { return read<a>(t * row, 1); }
  __device__ void put_sites(const Sites& values) const { write(values, t, row); }
  __device__ void put_waves(const Waves& values) const { write(values, t * row, 1); }

  __device__ void begin_forward(const Sites& values) const { put_sites(first_round<-1>(values)); }
  __device__ Waves end_forward() const { return dft<-1>(waves()); }

  __device__ void begin_inverse(const Waves& values) const { put_waves(first_round<1>(values)); }
  __device__ Sites end_inverse() const { return dft<1>(sites()); }

  template <int sign, std::size_t n>
  __device__ Values<n> first_round(const Values<n>& values) const {
    Values<n> out = dft<sign>(values);
#pragma unroll
    for (unsigned j = 1; j < n; ++j) out[j] = twiddle<sign>(out[j], twiddles[j * threads + t]);
    return out;
  }

  template <std::size_t n>
  __device__ Values<n> read(unsigned first, unsigned stride) const {
    Values<n> values;
#pragma unroll
    for (unsigned j = 0; j < n; ++j) values[j] = shared[first + j * stride];
    return values;
  }

  template <std::size_t n>
  __device__ void write(const Values<n>& values, unsigned first, unsigned stride) const {
#pragma unroll
    for (unsigned j = 0; j < n; ++j) shared[first + j * stride] = values[j];
  }

  Complex* shared;
  const Complex* twiddles;
  unsigned t;
};

}  // namespace hmc::pruned

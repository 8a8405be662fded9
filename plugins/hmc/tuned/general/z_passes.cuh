// The passes along z, between the spectra and the planes. A block handles one tile, and applies to
// it everything that a step does to the spectra. A thread takes a root with its four frequencies.
#pragma once

#include <bit>

#include "plugins/hmc/tuned/forces.cuh"
#include "plugins/hmc/tuned/general/layout.cuh"

namespace hmc::pruned::general {

class Tile {
 public:
  __device__ Tile(const Pass& pass, unsigned field, unsigned tile)
      : place{tile * tile_places + threadIdx.x % tile_places},
        pass_{pass},
        values_{reinterpret_cast<Pair*>(shared_values()) + threadIdx.x % tile_places},
        column_{pass.plane(field * pass.kept.z) + place},
        first_pair_{(field * pass.tiles + tile) * pass.tile_pairs()} {}

  // Calls body(kz, the root's index in the tile) for this thread's roots.
  template <class Body>
  __device__ void for_each_root(const Body& body) const {
    for (unsigned i = threadIdx.x; i < pass_.tile_roots(); i += block_threads) {
      body(i / tile_places, i);
    }
  }

  // These take the frequencies (ky, kz) and (-ky, kz), and then those with -kz. If kz is its own
  // mirror, the last two are read as zeros and are not written.
  __device__ Quartet load(const Complex* spectra, unsigned kz) const {
    const Pair* const pairs = reinterpret_cast<const Pair*>(spectra) + own_pair();
    return gather(kz, [&](unsigned k) { return load_streaming(pairs + k * tile_places); });
  }
  __device__ void store(Complex* spectra, unsigned kz, const Quartet& waves) const {
    auto* const pairs = reinterpret_cast<float4*>(spectra) + own_pair();
    scatter(kz, waves, [&](unsigned k, const Pair& pair) {
      __stcs(pairs + k * tile_places, std::bit_cast<float4>(pair));
    });
  }
  __device__ Quartet waves(unsigned kz) const {
    return gather(kz, [&](unsigned k) { return shared(pass_.z.wave_slots[k]); });
  }
  __device__ void put_waves(unsigned kz, float factor, Quartet waves) const {
    for (Complex& wave : waves) wave = factor * wave;
    scatter(kz, waves, [&](unsigned k, const Pair& pair) { shared(pass_.z.wave_slots[k]) = pair; });
  }

  // The tile's part of the planes is undefined afterwards.
  __device__ void forward_from_planes() const {
    const unsigned stored = place < pass_.places ? pass_.kept.z : 0;
#pragma unroll 4
    for (unsigned z = threadIdx.x / tile_places; z < pass_.grid.z; z += step) {
      shared(z) = z < stored ? Pair{column_[z * pass_.plane_pitch()]} : Pair{};
    }
    transform<-1>(pass_.z, interleaved_lines());
    for (unsigned z = threadIdx.x; z < pass_.kept.z; z += block_threads) {
      discard(&column_[z * pass_.plane_pitch() - threadIdx.x % tile_places].first);
    }
  }

  __device__ void inverse_to_planes() const {
    transform<1>(pass_.z, interleaved_lines());
    for (unsigned z = threadIdx.x / tile_places; z < pass_.kept.z; z += step) {
      column_[z * pass_.plane_pitch()] = shared(z);
    }
  }

  const unsigned place;

 private:
  static constexpr unsigned step = block_threads / tile_places;

  __device__ Pair& shared(unsigned slot) const { return values_[slot * tile_places]; }
  __device__ unsigned own_pair() const { return first_pair_ + threadIdx.x % tile_places; }

  template <class Read>
  __device__ Quartet gather(unsigned kz, const Read& read) const {
    const Pair own = read(kz);
    const Pair image = has_mirror(kz, pass_.grid.z) ? read(pass_.grid.z - kz) : Pair{};
    return {own.first, own.second, image.first, image.second};
  }

  template <class Write>
  __device__ void scatter(unsigned kz, const Quartet& waves, const Write& write) const {
    write(kz, Pair{waves[0], waves[1]});
    if (has_mirror(kz, pass_.grid.z)) write(pass_.grid.z - kz, Pair{waves[2], waves[3]});
  }

  const Pass& pass_;
  Pair* values_;
  Pair* column_;
  unsigned first_pair_;
};

__global__ void __launch_bounds__(block_threads, 4)
    z_forward(const __grid_constant__ Pass pass, Complex* spectra) {
  const Tile tile{pass, blockIdx.y, blockIdx.x};
  wait_for_earlier_kernels();
  tile.forward_from_planes();
  tile.for_each_root([&](unsigned kz, unsigned) { tile.store(spectra, kz, tile.waves(kz)); });
}

__global__ void __launch_bounds__(block_threads, 4)
    z_inverse(const __grid_constant__ Pass pass, const Complex* spectra) {
  const Tile tile{pass, blockIdx.y, blockIdx.x};
  const float per_site = 1 / static_cast<float>(pass.grid.volume());
  wait_for_earlier_kernels();
  tile.for_each_root(
      [&](unsigned kz, unsigned) { tile.put_waves(kz, per_site, tile.load(spectra, kz)); });
  tile.inverse_to_planes();
}

// Computes and stores the roots s, and starts the inverse transform of s times gamma.
__global__ void __launch_bounds__(block_threads, 4)
    z_apply_roots(const __grid_constant__ Pass pass, EigenTable table, const float* rho,
                  const Complex* gamma, Root* roots) {
  const unsigned field = blockIdx.y;
  const Tile tile{pass, field, blockIdx.x};
  wait_for_earlier_kernels();
  const EigenTable::At at = table.at(rho[field]);
  const unsigned first = blockIdx.x * pass.tile_roots();
  const float per_site = 1 / static_cast<float>(pass.grid.volume());
  tile.for_each_root([&](unsigned kz, unsigned i) {
    const Quartet waves = tile.load(gamma, kz);
    const Root root = at.root(load_streaming(at.polynomials + first + i));
    roots[field * table.places + first + i] = root;
    tile.put_waves(kz, root.value * per_site, waves);
  });
  tile.inverse_to_planes();
}

// Finishes the transform of the residual, and applies the forces. Like KickAndDrift, it runs in
// reverse order.
template <bool kicks>
__global__ void __launch_bounds__(block_threads, 4)
    z_apply_forces(const __grid_constant__ Pass pass, Forces forces, Kick kick) {
  const unsigned field = pass.fields - 1 - blockIdx.y;
  const unsigned number = pass.tiles - 1 - blockIdx.x;
  const Tile tile{pass, field, number};
  const Root* const roots = forces.roots + (field * pass.tiles + number) * pass.tile_roots();
  wait_for_earlier_kernels();
  tile.forward_from_planes();

  WaveUpdate<kicks> update{forces.sigma[field], kick};
  tile.for_each_root([&](unsigned kz, unsigned i) {
    Quartet q = tile.load(forces.gamma, kz);
    Quartet p = kicks ? tile.load(kick.momentum, kz) : Quartet{};
    const Root root = roots[i];
    const Quartet r = tile.waves(kz);
#pragma unroll
    for (unsigned j = 0; j < r.size(); ++j) update(root, r[j], q[j], p[j]);
    if (kicks) tile.store(kick.momentum, kz, p);
    if (update.changes_gamma()) tile.store(forces.gamma, kz, q);
  });
  update.template write_overlaps<block_threads>(forces, pass.weight(tile.place), field, number);
}

// Sums V times the squared norms of gamma and of its momentum.
struct TileNorms {
  __device__ Sums<1> operator()(unsigned field, unsigned item) const {
    const unsigned pairs = layout.tiles * layout.tile_pairs();
    double total = 0;
    for (const Complex* spectra : {gamma, momentum}) {
      const Pair pair = reinterpret_cast<const Pair*>(spectra)[field * pairs + item];
      for (const Complex v : {pair.first, pair.second}) {
        total += double{v.re} * v.re + double{v.im} * v.im;
      }
    }
    return {layout.weight(item / layout.tile_pairs() * tile_places + item % tile_places) * total};
  }

  Layout layout;
  const Complex* gamma;
  const Complex* momentum;
};

}  // namespace hmc::pruned::general

// The passes along z, between the spectra and the columns. A block handles one tile, and applies to
// it everything that a step does to the spectra. Each thread issues all its loads before it waits
// for the first.
#pragma once

#include "plugins/hmc/tuned/forces.cuh"
#include "plugins/hmc/tuned/tile.cuh"

namespace hmc::pruned {

template <class S>
__global__ void __launch_bounds__(Tile<S>::threads) z_forward(Pass pass, Complex* spectra) {
  __shared__ Complex shared[Tile<S>::shared_values];
  wait_for_earlier_kernels();
  const Tile<S> tile{pass, blockIdx.y, blockIdx.x, shared};
  tile.store_waves(spectra, tile.forward(tile.load_sites()));
}

template <class S>
__global__ void __launch_bounds__(Tile<S>::threads) z_inverse(Pass pass, const Complex* spectra) {
  __shared__ Complex shared[Tile<S>::shared_values];
  wait_for_earlier_kernels();
  const Tile<S> tile{pass, blockIdx.y, blockIdx.x, shared};
  auto waves = tile.load_waves(spectra);
  constexpr float sites = S::grid().volume();
#pragma unroll
  for (Complex& value : waves) value = {value.re / sites, value.im / sites};
  tile.inverse_to_columns(waves);
}

// Computes and stores the roots s, and starts the inverse transform of s times gamma.
template <class S>
__global__ void __launch_bounds__(Tile<S>::threads, 4)
    z_apply_roots(Pass pass, EigenTable table, const float* rho, const Complex* gamma,
                  Root* roots) {
  using Part = Tile<S>;
  __shared__ Complex shared[Part::shared_values];
  __shared__ float factors[S::tile_roots];
  const unsigned field = blockIdx.y;
  const Part tile{pass, field, blockIdx.x, shared};
  wait_for_earlier_kernels();
  auto waves = tile.load_waves(gamma);

  const EigenTable::At at = table.at(rho[field]);
  std::array<Polynomial, Part::root_rounds> polynomials;
#pragma unroll
  for (unsigned round = 0; round < Part::root_rounds; ++round) {
    polynomials[round] =
        load_streaming(at.polynomials + S::place(blockIdx.x, Part::fetched_root(round)));
  }
#pragma unroll
  for (unsigned round = 0; round < Part::root_rounds; ++round) {
    if (!Part::owns_root(round)) continue;
    const unsigned i = Part::fetched_root(round);
    const Root root = at.root(polynomials[round]);
    factors[i] = root.value / static_cast<float>(S::grid().volume());
    // A root with kz > kx is stored by the tile that has the two swapped.
    if (i / S::band_roots <= blockIdx.x % S::half_x) {
      roots[field * S::places + S::place(blockIdx.x, i)] = root;
    }
  }
  __syncthreads();

#pragma unroll
  for (unsigned j = 0; j < waves.size(); ++j) {
    if (tile.has_waves()) waves[j] = factors[tile.root(j)] * waves[j];
  }
  tile.inverse_to_columns(waves);
}

// Finishes the transform of the residual, and applies the forces. Like KickAndDrift, it runs in
// reverse order.
template <class S, bool kicks>
__global__ void __launch_bounds__(Tile<S>::threads, 3)
    z_apply_forces(Pass pass, Forces forces, Kick kick) {
  using Part = Tile<S>;
  __shared__ Complex shared[Part::shared_values];
  __shared__ Root roots[S::tile_roots];
  const unsigned field = pass.fields - 1 - blockIdx.y;
  const unsigned number = S::tiles - 1 - blockIdx.x;
  const Part tile{pass, field, number, shared};

  wait_for_earlier_kernels();
  std::array<Root, Part::root_rounds> fetched;
#pragma unroll
  for (unsigned round = 0; round < Part::root_rounds; ++round) {
    fetched[round] = forces.roots[field * S::places + S::place(number, Part::fetched_root(round))];
  }
  const auto residual = tile.load_sites();
  auto q = tile.load_waves(forces.gamma);
  auto p = kicks ? tile.load_waves(kick.momentum) : typename Part::Waves{};
  WaveUpdate<kicks> update{forces.sigma[field], kick};
#pragma unroll
  for (unsigned round = 0; round < Part::root_rounds; ++round) {
    if (Part::owns_root(round)) roots[Part::fetched_root(round)] = fetched[round];
  }
  const auto r = tile.forward(residual);
  if (threadIdx.x < pass.kept.z) discard(pass.columns + pass.column<S>(field, number, threadIdx.x));

#pragma unroll
  for (unsigned j = 0; j < r.size(); ++j) {
    if (tile.has_waves()) update(roots[tile.root(j)], r[j], q[j], p[j]);
  }
  if (kicks) tile.store_waves(kick.momentum, p);
  if (update.changes_gamma()) tile.store_waves(forces.gamma, q);
  update.template write_overlaps<Part::threads>(forces, S::weight(number), field, number);
}

// Sums V times the squared norms of gamma and of its momentum.
template <class S>
struct TileNorms {
  static constexpr unsigned per_thread = 4;
  static constexpr unsigned items = S::tiles * S::tile_values / per_thread;

  __device__ Sums<1> operator()(unsigned field, unsigned item) const {
    double total = 0;
#pragma unroll
    for (unsigned n = 0; n < per_thread; ++n) {
      const unsigned i = item + n * items;
      const Complex q = gamma[field * per_thread * items + i];
      const Complex p = momentum[field * per_thread * items + i];
      total += S::weight(i / S::tile_values) * (double{q.re} * q.re + double{q.im} * q.im +
                                                double{p.re} * p.re + double{p.im} * p.im);
    }
    return {total};
  }

  const Complex* gamma;
  const Complex* momentum;
};

}  // namespace hmc::pruned

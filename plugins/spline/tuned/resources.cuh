// What the tuned set-ups put on the device, and how they size their grids.
#pragma once

#include <bit>

#include "plugins/spline/common/clear.cuh"
#include "plugins/spline/operation/operations.hpp"
#include "plugins/spline/tuned/one_body.cuh"
#include "plugins/spline/tuned/search.cuh"

namespace spline::tuned {

inline PackedTables upload_tables(gh::Setup& setup, const std::vector<Functor>& functors) {
  const Tables tables{functors};
  std::vector<Cubic> rows = tables.cubics;
  for (const Knots& knots : tables.knots) rows.push_back(std::bit_cast<Cubic>(knots));
  return {setup.upload(rows), static_cast<int>(tables.cubics.size()),
          static_cast<int>(functors.size())};
}

inline PackedTables upload_tables(gh::Setup& setup, const Ensemble& op) {
  std::vector<Functor> functors = functors_of(op.system);
  functors.resize(op.first_functor() + op.functors());
  return upload_tables(setup, functors);
}

inline IonLists upload_ion_lists(gh::Setup& setup, const System& system) {
  const IonListStore store{system};
  return {store.grid, setup.upload(store.starts), setup.upload(store.ions)};
}

inline OneBodyArgs among_ions(gh::Setup& setup, const Ensemble& op) {
  return {Brick{op.system}, upload_ion_lists(setup, op.system), setup[op.electrons],
          static_cast<unsigned>(op.n)};
}

inline unsigned blocks_for(const Ensemble& op, int threads) {
  return gh::blocks(op.walkers * gh::ceil_div(op.n, threads), 1);
}

inline Sorted sorting_space(gh::Setup& setup, const Ensemble& op) {
  const Tiling tiling{op.system};
  return {Brick{op.system}, tiling, setup.scratch<Site>(op.walkers * tiling.slots()),
          setup.scratch<Box>(op.walkers * tiling.tiles())};
}

inline void sort(const Ensemble& op, const Sorted& sorted, gh::Launch& on) {
  const auto stage = on.stage("sort");
  sort_kernel<<<gh::blocks(op.walkers, 1), sort_threads, 0, on.stream()>>>(sorted,
                                                                           on[op.electrons]);
}

// About as many warps as the GPU runs at once.
inline std::size_t resident_warps() { return 32 * gh::multiprocessors(); }

// Uses larger batches only if the grid is then still several waves long.
inline Batches batches_of(gh::Setup& setup, std::size_t items) {
  const std::size_t automatic = std::clamp<std::size_t>(items / (8 * resident_warps()), 1, 4);
  const std::size_t knob = setup.knob("batch");
  return {static_cast<int>(items), static_cast<int>(knob > 0 ? knob : automatic)};
}

inline Batches clusters_of(gh::Setup& setup, const Ensemble& op, const Sorted& sorted) {
  return batches_of(setup, op.walkers * sorted.tiling.slots() / cluster_size);
}

// The block size for kernels with one block per walker: enough to fill the GPU, within the limits.
inline unsigned threads_per_walker(gh::Setup& setup, const Ensemble& op, std::size_t min_warps,
                                   std::size_t max_warps) {
  const std::size_t filling = std::max(resident_warps() / op.walkers, min_warps);
  const std::size_t knob = setup.knob("warps");
  return static_cast<unsigned>(32 * (knob > 0 ? knob : std::min(filling, max_warps)));
}

// Returns a launcher that zeroes totals in double, lets `add` accumulate into them, and then
// converts them to the float output.
template <class Add>
gh::Launcher with_totals(gh::Setup& setup, gh::Output<float> output, Add add) {
  double* const totals = setup.scratch<double>(output.count);
  return [=](gh::Launch& on) {
    clear(totals, output.count, on);
    add(on, totals);
    narrow_kernel<<<gh::blocks(output.count, 256), 256, 0, on.stream()>>>(totals, output.count,
                                                                          on[output]);
  };
}

}  // namespace spline::tuned

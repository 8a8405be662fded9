// The set-up and the launches of each operation's `tuned` variant.
#include "plugins/spline/tuned/binned_sweep.cuh"
#include "plugins/spline/tuned/masked_grad_lapl.cuh"
#include "plugins/spline/tuned/nl_ratio.cuh"
#include "plugins/spline/tuned/one_electron.cuh"
#include "plugins/spline/tuned/resources.cuh"
#include "plugins/spline/tuned/sweep.cuh"
#include "plugins/spline/tuned/two_body.cuh"
#include "plugins/spline/variants.hpp"

namespace spline::tuned {
namespace {

bool uses_masks(const gh::Setup& setup, const GradLapl& op) {
  const std::int64_t knob = setup.knob("masks");
  return op.n <= max_partitioned_electrons && (knob == 2 || (knob == 1 && masks_pay(op.system)));
}

gh::Launcher set_up_masked(const GradLapl& op, gh::Setup& setup, const PackedTables& tables,
                           float4* output) {
  const Partitioned walkers{Brick{op.system}, Partition{op.system},
                            setup.scratch<Site>(op.walkers * op.n),
                            setup.scratch<int>(op.walkers * op.n)};
  const auto tiles = static_cast<unsigned>(op.walkers * walkers.partition.tiles);
  return [=, &op](gh::Launch& on) {
    {
      const auto stage = on.stage("sort");
      partition_kernel<<<gh::blocks(op.walkers, 1), sort_threads, 0, on.stream()>>>(
          walkers, on[op.electrons]);
    }
    const auto stage = on.stage("pairs");
    masked_grad_lapl_kernel<<<gh::blocks(tiles, masked_warps), 32 * masked_warps, 0, on.stream()>>>(
        walkers, tables, tiles, output);
  };
}

}  // namespace

gh::Launcher set_up(const EvalVgl& op, gh::Setup& setup) {
  const bool is_long = op.radii.count > 64 * resident_warps();
  const auto kernel = is_long ? eval_vgl_kernel<4> : eval_vgl_kernel<1>;
  const unsigned blocks = gh::blocks(op.radii.count, (is_long ? 4 : 1) * radius_threads);
  const PackedTables tables = upload_tables(setup, std::vector{op.functor});
  return [=, &op](gh::Launch& on) {
    kernel<<<blocks, radius_threads, tables.bytes(), on.stream()>>>(tables, on[op.radii],
                                                                    op.radii.count, on[op.vgl]);
  };
}

gh::Launcher set_up(const Sum& op, gh::Setup& setup) {
  const PackedTables tables = upload_tables(setup, op);
  if (op.body == Body::one) {
    const OneBodyArgs args = among_ions(setup, op);
    const unsigned blocks = blocks_for(op, electron_threads);
    return with_totals(setup, op.sum, [=](gh::Launch& on, double* totals) {
      one_body_sum_kernel<<<blocks, electron_threads, tables.bytes(), on.stream()>>>(args, tables,
                                                                                     totals);
    });
  }
  const Sorted sorted = sorting_space(setup, op);
  const Batches batches = clusters_of(setup, op, sorted);
  const unsigned blocks = batches.blocks(search_threads);
  return with_totals(setup, op.sum, [=, &op](gh::Launch& on, double* totals) {
    sort(op, sorted, on);
    const auto stage = on.stage("pairs");
    two_body_sum_kernel<<<blocks, search_threads, tables.bytes(), on.stream()>>>(sorted, tables,
                                                                                 batches, totals);
  });
}

gh::Launcher set_up(const Move& op, gh::Setup& setup) {
  const Brick brick{op.system};
  const PackedTables tables = upload_tables(setup, op);
  const bool one_body = op.body == Body::one;
  std::vector<Site> ions;
  for (int s = 0; one_body && s < op.functors(); ++s) {
    for (const Point& ion : op.system.species[s].ions) {
      ions.push_back({brick.place(vector_of(ion).as<float>()), first_species + s});
    }
  }
  const Moves moves{.electrons = setup[op.electrons],
                    .n = static_cast<int>(op.n),
                    .up = op.system.up,
                    .electron = op.electron,
                    .proposals = op.wanted.change ? setup[op.proposals] : nullptr,
                    .ions = one_body ? setup.upload(ions) : nullptr,
                    .partners = static_cast<int>(one_body ? ions.size() : op.n),
                    .wanted = op.wanted,
                    .results = setup[op.result]};
  auto kernel = op.wanted.change ? move_kernel<false, true> : move_kernel<false, false>;
  if (one_body) kernel = op.wanted.change ? move_kernel<true, true> : move_kernel<true, false>;
  // Two warps are enough to copy tables of the usual size in one step.
  const unsigned threads = threads_per_walker(
      setup, op, 4, std::clamp<std::size_t>(gh::ceil_div(moves.partners, 32), 2, max_move_warps));
  return [=, &op](gh::Launch& on) {
    kernel<<<gh::blocks(op.walkers, 1), threads, tables.bytes(), on.stream()>>>(brick, tables,
                                                                                moves);
  };
}

gh::Launcher set_up(const GradLapl& op, gh::Setup& setup) {
  const PackedTables tables = upload_tables(setup, op);
  auto* const output = reinterpret_cast<float4*>(setup[op.grad_lapl]);
  if (op.body == Body::one) {
    const OneBodyArgs args = among_ions(setup, op);
    const unsigned blocks = blocks_for(op, electron_threads);
    return [=](gh::Launch& on) {
      one_body_grad_lapl_kernel<<<blocks, electron_threads, tables.bytes(), on.stream()>>>(
          args, tables, output);
    };
  }
  if (uses_masks(setup, op)) return set_up_masked(op, setup, tables, output);
  const Sorted sorted = sorting_space(setup, op);
  const Batches batches = clusters_of(setup, op, sorted);
  const auto slots = static_cast<unsigned>(op.walkers * sorted.tiling.slots());
  float4* const rows = setup.scratch<float4>(slots);
  const auto kernel = setup.knob("symmetric") == 1 ? two_body_grad_lapl_kernel<true>
                                                   : two_body_grad_lapl_kernel<false>;
  return [=, &op](gh::Launch& on) {
    sort(op, sorted, on);
    {
      const auto stage = on.stage("pairs");
      clear(rows, slots, on);
      kernel<<<batches.blocks(search_threads), search_threads, tables.bytes(), on.stream()>>>(
          sorted, tables, batches, rows);
    }
    const auto stage = on.stage("unsort");
    unsort_kernel<<<gh::blocks(slots, 256), 256, 0, on.stream()>>>(sorted, slots, rows, output);
  };
}

gh::Launcher set_up(const NlRatio& op, gh::Setup& setup) {
  const PackedTables tables = upload_tables(setup, op);
  const Quadratures rule{setup[op.electrons], op.n, setup[op.jobs], op.per_job, setup[op.points],
                         setup[op.ratios]};
  if (op.body == Body::one) {
    const Brick brick{op.system};
    const IonLists ions = upload_ion_lists(setup, op.system);
    const unsigned blocks = gh::blocks(op.job_count, point_threads / (op.per_job + 1));
    return [=, &op](gh::Launch& on) {
      one_body_nl_ratio_kernel<<<blocks, point_threads, tables.bytes(), on.stream()>>>(
          brick, ions, tables, op.job_count, rule);
    };
  }
  const Sorted sorted = sorting_space(setup, op);
  const Batches batches = batches_of(setup, op.job_count);
  const unsigned blocks = batches.blocks(search_threads);
  return [=, &op](gh::Launch& on) {
    sort(op, sorted, on);
    const auto stage = on.stage("pairs");
    two_body_nl_ratio_kernel<<<blocks, search_threads, tables.bytes(), on.stream()>>>(
        sorted, tables, batches, rule);
  };
}

gh::Launcher set_up(const Derivs& op, gh::Setup& setup) {
  const Knots* const knots = setup.upload(Tables{functors_of(op.system)}.knots);
  const std::size_t bytes = DerivativeSums::bytes(op.coefficients);
  if (op.body == Body::one) {
    const OneBodyArgs args = among_ions(setup, op);
    const dim3 grid(blocks_for(op, DerivativeSums::threads), op.functors());
    return with_totals(setup, op.derivs, [=, &op](gh::Launch& on, double* totals) {
      one_body_derivs_kernel<<<grid, DerivativeSums::threads, bytes, on.stream()>>>(
          args, knots, on[op.gradients], op.coefficients, totals);
    });
  }
  const Sorted sorted = sorting_space(setup, op);
  const Batches batches = clusters_of(setup, op, sorted);
  return with_totals(setup, op.derivs, [=, &op](gh::Launch& on, double* totals) {
    sort(op, sorted, on);
    const auto stage = on.stage("pairs");
    two_body_derivs_kernel<<<batches.blocks(DerivativeSums::threads), DerivativeSums::threads,
                             bytes, on.stream()>>>(sorted, knots, batches, on[op.gradients],
                                                   op.coefficients, totals);
  });
}

gh::Launcher set_up(const Update& op, gh::Setup& /*setup*/) {
  return [&op](gh::Launch& on) {
    const auto coordinates = static_cast<unsigned>(3 * op.walkers);
    update_kernel<<<gh::blocks(coordinates, 64), 64, 0, on.stream()>>>(
        on[op.moved] + 3 * op.electron, 3 * op.n, on[op.proposals], on[op.accepted], coordinates);
  };
}

gh::Launcher set_up(const Sweep& op, gh::Setup& setup) {
  const Tiling tiling{op.system};
  const MoveBins bins{op.system};
  const OneBodyArgs args = among_ions(setup, op);
  const PackedTables tables = upload_tables(setup, op);
  const Sweeps sweeps{.electrons = setup[op.electrons],
                      .proposals = setup[op.proposals],
                      .uniforms = setup[op.uniforms],
                      .ratio_grad = reinterpret_cast<float4*>(setup[op.ratio_grad]),
                      .accepted = setup[op.accepted],
                      .moved = setup[op.moved],
                      .placed = setup.scratch<Site>(op.walkers * op.n)};
  const unsigned blocks = gh::blocks(op.walkers, 1);
  if (op.n < static_cast<std::size_t>(setup.knob("bins_from"))) {
    const unsigned threads =
        std::min(threads_per_walker(setup, op, 2, std::min(tiling.tiles() + 2, max_sweep_warps)),
                 32U * max_sweep_warps);
    return [=](gh::Launch& on) {
      sweep_kernel<<<blocks, threads, tables.bytes(), on.stream()>>>(args.brick, tiling, bins.reach,
                                                                     args.ions, tables, sweeps);
    };
  }
  const Binned binned{bins, setup.scratch<MovePlan>(op.walkers * op.n),
                      setup.scratch<int>(op.walkers * (bins.grid.count() + 1)),
                      setup.scratch<Vec>(op.walkers)};
  int* const members = setup.scratch<int>(op.walkers * op.n);
  const unsigned plan_blocks = blocks_for(op, electron_threads);
  // A power of two divides the 32 moves evenly among the warps.
  const unsigned threads = std::bit_floor(threads_per_walker(setup, op, 2, max_binned_warps));
  const bool sifts = setup.knob("sift") == 1;
  const auto kernel = sifts ? binned_sweep_kernel<true> : binned_sweep_kernel<false>;
  const std::size_t bytes =
      tables.bytes() + threads / 32 * shared_sites_per_warp(sifts) * sizeof(Site);
  gh::check(cudaFuncSetAttribute(
      kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
      static_cast<int>(tables.bytes() +
                       max_binned_warps * shared_sites_per_warp(true) * sizeof(Site))));
  return [=](gh::Launch& on) {
    {
      const auto stage = on.stage("plan");
      plan_kernel<<<plan_blocks, electron_threads, tables.bytes(), on.stream()>>>(
          args, tables, sweeps.proposals, binned);
    }
    {
      const auto stage = on.stage("sort");
      bin_kernel<<<blocks, sort_threads, 0, on.stream()>>>(binned, tiling.electrons(), members,
                                                           sweeps.placed);
    }
    const auto stage = on.stage("moves");
    kernel<<<blocks, threads, bytes, on.stream()>>>(args.brick, tiling, binned, tables, sweeps);
  };
}

}  // namespace spline::tuned

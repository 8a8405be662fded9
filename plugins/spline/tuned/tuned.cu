// The tuned variants' launches.
#include "plugins/spline/tuned/binned_sweep.cuh"
#include "plugins/spline/tuned/nl_ratio.cuh"
#include "plugins/spline/tuned/one_electron.cuh"
#include "plugins/spline/tuned/resources.cuh"
#include "plugins/spline/tuned/sweep.cuh"
#include "plugins/spline/tuned/two_body.cuh"
#include "plugins/spline/variants.hpp"

namespace spline::tuned {

gh::Launcher set_up(const EvalVgl& job, gh::Setup& setup) {
  const bool is_long = job.radii.count > 64 * resident_warps();
  const auto kernel = is_long ? eval_vgl_kernel<4> : eval_vgl_kernel<1>;
  const unsigned blocks = gh::blocks(job.radii.count, (is_long ? 4 : 1) * radius_threads);
  const PackedTables tables = upload_tables(setup, std::vector{job.functor});
  return [=, &job](gh::Launch& on) {
    kernel<<<blocks, radius_threads, tables.bytes(), on.stream()>>>(tables, on[job.radii],
                                                                    job.radii.count, on[job.vgl]);
  };
}

gh::Launcher set_up(const Sum& job, gh::Setup& setup) {
  const PackedTables tables = upload_tables(setup, job);
  if (job.body == Body::one) {
    const AmongIons among = among_ions(setup, job);
    const unsigned blocks = blocks_for(job, electron_threads);
    return with_totals(setup, job.sum, [=](gh::Launch& on, double* totals) {
      one_body_sum_kernel<<<blocks, electron_threads, tables.bytes(), on.stream()>>>(among, tables,
                                                                                     totals);
    });
  }
  const Sorted sorted = sorting_space(setup, job);
  const Batches batches = clusters_of(setup, job, sorted);
  const unsigned blocks = batches.blocks(search_threads);
  return with_totals(setup, job.sum, [=, &job](gh::Launch& on, double* totals) {
    sort(job, sorted, on);
    const auto stage = on.stage("pairs");
    two_body_sum_kernel<<<blocks, search_threads, tables.bytes(), on.stream()>>>(sorted, tables,
                                                                                 batches, totals);
  });
}

gh::Launcher set_up(const Move& job, gh::Setup& setup) {
  const Brick brick{job.system};
  const PackedTables tables = upload_tables(setup, job);
  const bool one_body = job.body == Body::one;
  std::vector<Site> ions;
  for (int s = 0; one_body && s < job.functors(); ++s) {
    for (const Point& ion : job.system.species[s].ions) {
      ions.push_back({brick.place(vector_of(ion).as<float>()), first_species + s});
    }
  }
  const Moves moves{.electrons = setup[job.electrons],
                    .n = static_cast<int>(job.n),
                    .up = job.system.up,
                    .electron = job.electron,
                    .proposals = job.wanted.change ? setup[job.proposals] : nullptr,
                    .ions = one_body ? setup.upload(ions) : nullptr,
                    .partners = static_cast<int>(one_body ? ions.size() : job.n),
                    .wanted = job.wanted,
                    .results = setup[job.result]};
  auto kernel = job.wanted.change ? move_kernel<false, true> : move_kernel<false, false>;
  if (one_body) kernel = job.wanted.change ? move_kernel<true, true> : move_kernel<true, false>;
  // Two warps stage the usual tables in one step.
  const unsigned threads = threads_per_walker(
      setup, job, 4, std::clamp<std::size_t>(gh::ceil_div(moves.partners, 32), 2, most_move_warps));
  return [=, &job](gh::Launch& on) {
    kernel<<<gh::blocks(job.walkers, 1), threads, tables.bytes(), on.stream()>>>(brick, tables,
                                                                                 moves);
  };
}

gh::Launcher set_up(const GradLapl& job, gh::Setup& setup) {
  const PackedTables tables = upload_tables(setup, job);
  auto* const output = reinterpret_cast<float4*>(setup[job.grad_lapl]);
  if (job.body == Body::one) {
    const AmongIons among = among_ions(setup, job);
    const unsigned blocks = blocks_for(job, electron_threads);
    return [=](gh::Launch& on) {
      one_body_grad_lapl_kernel<<<blocks, electron_threads, tables.bytes(), on.stream()>>>(
          among, tables, output);
    };
  }
  const Sorted sorted = sorting_space(setup, job);
  const Batches batches = clusters_of(setup, job, sorted);
  const auto slots = static_cast<unsigned>(job.walkers * sorted.tiling.slots());
  float4* const rows = setup.scratch<float4>(slots);
  const auto kernel = setup.knob("symmetric") == 1 ? two_body_grad_lapl_kernel<true>
                                                   : two_body_grad_lapl_kernel<false>;
  return [=, &job](gh::Launch& on) {
    sort(job, sorted, on);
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

gh::Launcher set_up(const NlRatio& job, gh::Setup& setup) {
  const PackedTables tables = upload_tables(setup, job);
  const Quadratures rule{setup[job.electrons], job.n,
                         setup[job.jobs],      job.per_job,
                         setup[job.points],    setup[job.ratios]};
  if (job.body == Body::one) {
    const Brick brick{job.system};
    const IonLists ions = upload_ion_lists(setup, job.system);
    const unsigned blocks = gh::blocks(job.job_count, point_threads / (job.per_job + 1));
    return [=, &job](gh::Launch& on) {
      one_body_nl_ratio_kernel<<<blocks, point_threads, tables.bytes(), on.stream()>>>(
          brick, ions, tables, job.job_count, rule);
    };
  }
  const Sorted sorted = sorting_space(setup, job);
  const Batches batches = batches_of(setup, job.job_count);
  const unsigned blocks = batches.blocks(search_threads);
  return [=, &job](gh::Launch& on) {
    sort(job, sorted, on);
    const auto stage = on.stage("pairs");
    two_body_nl_ratio_kernel<<<blocks, search_threads, tables.bytes(), on.stream()>>>(
        sorted, tables, batches, rule);
  };
}

gh::Launcher set_up(const Derivs& job, gh::Setup& setup) {
  const Knots* const knots = setup.upload(Tables{functors_of(job.system)}.knots);
  const std::size_t bytes = Bins::bytes(job.coefficients);
  if (job.body == Body::one) {
    const AmongIons among = among_ions(setup, job);
    const dim3 grid(blocks_for(job, Bins::threads), job.functors());
    return with_totals(setup, job.derivs, [=, &job](gh::Launch& on, double* totals) {
      one_body_derivs_kernel<<<grid, Bins::threads, bytes, on.stream()>>>(
          among, knots, on[job.gradients], job.coefficients, totals);
    });
  }
  const Sorted sorted = sorting_space(setup, job);
  const Batches batches = clusters_of(setup, job, sorted);
  return with_totals(setup, job.derivs, [=, &job](gh::Launch& on, double* totals) {
    sort(job, sorted, on);
    const auto stage = on.stage("pairs");
    two_body_derivs_kernel<<<batches.blocks(Bins::threads), Bins::threads, bytes, on.stream()>>>(
        sorted, knots, batches, on[job.gradients], job.coefficients, totals);
  });
}

gh::Launcher set_up(const Update& job, gh::Setup& /*setup*/) {
  return [&job](gh::Launch& on) {
    const auto coordinates = static_cast<unsigned>(3 * job.walkers);
    update_kernel<<<gh::blocks(coordinates, 64), 64, 0, on.stream()>>>(
        on[job.moved] + 3 * job.electron, 3 * job.n, on[job.proposals], on[job.accepted],
        coordinates);
  };
}

gh::Launcher set_up(const Sweep& job, gh::Setup& setup) {
  const Tiling tiling{job.system};
  const MoveBins bins{job.system};
  const AmongIons among = among_ions(setup, job);
  const PackedTables tables = upload_tables(setup, job);
  const Sweeps sweeps{.electrons = setup[job.electrons],
                      .proposals = setup[job.proposals],
                      .uniforms = setup[job.uniforms],
                      .ratio_grad = reinterpret_cast<float4*>(setup[job.ratio_grad]),
                      .accepted = setup[job.accepted],
                      .moved = setup[job.moved],
                      .placed = setup.scratch<Site>(job.walkers * job.n)};
  const unsigned blocks = gh::blocks(job.walkers, 1);
  if (job.n < static_cast<std::size_t>(setup.knob("bins_from"))) {
    const unsigned threads =
        std::min(threads_per_walker(setup, job, 2, std::min(tiling.tiles() + 2, most_sweep_warps)),
                 32U * most_sweep_warps);
    return [=](gh::Launch& on) {
      sweep_kernel<<<blocks, threads, tables.bytes(), on.stream()>>>(
          among.brick, tiling, bins.reach, among.ions, tables, sweeps);
    };
  }
  const Binned binned{bins, setup.scratch<Plan>(job.walkers * job.n),
                      setup.scratch<int>(job.walkers * (bins.grid.count() + 1)),
                      setup.scratch<Vec>(job.walkers)};
  int* const members = setup.scratch<int>(job.walkers * job.n);
  const unsigned plan_blocks = blocks_for(job, electron_threads);
  // A power of two shares out 32 moves evenly.
  const unsigned threads = std::bit_floor(threads_per_walker(setup, job, 2, most_binned_warps));
  const bool sifts = setup.knob("sift") == 1;
  const auto kernel = sifts ? binned_sweep_kernel<true> : binned_sweep_kernel<false>;
  const std::size_t bytes = tables.bytes() + threads / 32 * warp_room(sifts) * sizeof(Site);
  gh::check(cudaFuncSetAttribute(
      kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
      static_cast<int>(tables.bytes() + most_binned_warps * warp_room(true) * sizeof(Site))));
  return [=](gh::Launch& on) {
    {
      const auto stage = on.stage("plan");
      plan_kernel<<<plan_blocks, electron_threads, tables.bytes(), on.stream()>>>(
          among, tables, sweeps.proposals, binned);
    }
    {
      const auto stage = on.stage("sort");
      bin_kernel<<<blocks, sort_threads, 0, on.stream()>>>(binned, tiling.electrons(), members,
                                                           sweeps.placed);
    }
    const auto stage = on.stage("moves");
    kernel<<<blocks, threads, bytes, on.stream()>>>(among.brick, tiling, binned, tables, sweeps);
  };
}

}  // namespace spline::tuned

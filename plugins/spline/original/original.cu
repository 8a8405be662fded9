// The launch shapes of QMCPACK's legacy CUDA kernels. Each launch covers one functor, and adds to
// the output.
#include "plugins/spline/original/one_electron.cuh"
#include "plugins/spline/original/passes.cuh"
#include "plugins/spline/variants.hpp"

namespace spline::original {
namespace {

constexpr unsigned narrow = 32;
constexpr unsigned wide = most_threads;

unsigned grid_of(const Ensemble& job) { return static_cast<unsigned>(job.walkers); }

void launch_move(const Ensemble& job, const Passes& passes, Wanted wanted, const Moves& moves,
                 gh::Launch& on) {
  auto kernel = move_kernel<true, true>;
  if (!wanted.gradient) kernel = move_kernel<true, false>;
  if (!wanted.change) kernel = move_kernel<false, true>;
  bool adds = false;
  const auto launch = [&](const Pass& pass, bool is_two_body) {
    const unsigned threads = (wanted.gradient ? passes.is_periodic() : is_two_body) ? wide : narrow;
    kernel<<<grid_of(job), threads, 0, on.stream()>>>(pass, moves, adds);
    adds = true;
  };
  for (int spin = 0; spin < 2 && job.body != Body::one; ++spin) {
    const Pass pass = passes.two_body(moves.electron < job.system.up ? 0 : 1, spin);
    launch(wanted.gradient ? passes.rounding(pass) : pass, true);
  }
  for (std::size_t s = 0; s < job.system.species.size() && job.body != Body::two; ++s) {
    launch(passes.one_body(s), false);
  }
}

}  // namespace

gh::Launcher set_up(const EvalVgl& job, gh::Setup& setup) {
  return [&job, spline = upload_spline(setup, job.functor)](gh::Launch& on) {
    eval_vgl_kernel<<<gh::blocks(job.radii.count, wide), wide, 0, on.stream()>>>(
        spline, on[job.radii], job.radii.count, on[job.vgl]);
  };
}

gh::Launcher set_up(const Sum& job, gh::Setup& setup) {
  return [&job, passes = Passes{setup, job}](gh::Launch& on) {
    clear(on[job.sum], job.walkers, on);
    for (int functor = 0; functor < job.functors(); ++functor) {
      if (job.body == Body::two) {
        sum_kernel<<<grid_of(job), wide, 0, on.stream()>>>(
            passes.two_body(functor / 2, (functor + 1) / 2), functor == 1 ? 1 : 0.5f, on[job.sum]);
      } else {
        Pass pass = passes.one_body(functor);
        std::swap(pass.owners, pass.partners);
        sum_kernel<<<grid_of(job), narrow, 0, on.stream()>>>(pass, 1, on[job.sum]);
      }
    }
  };
}

gh::Launcher set_up(const Move& job, gh::Setup& setup) {
  return [&job, passes = Passes{setup, job}](gh::Launch& on) {
    const float* const proposals = job.wanted.change ? on[job.proposals] : nullptr;
    launch_move(job, passes, job.wanted, {job.electron, proposals, on[job.result], 1}, on);
  };
}

gh::Launcher set_up(const GradLapl& job, gh::Setup& setup) {
  return [&job, passes = Passes{setup, job}](gh::Launch& on) {
    clear(on[job.grad_lapl], job.grad_lapl.count, on);
    for (const auto& [pass, functor] : passes.all(job.body)) {
      const int owners = pass.owners.last - pass.owners.first;
      if (owners == 0) continue;
      const bool splits = job.body == Body::two && passes.needs_search(pass.spline);
      const dim3 grid(grid_of(job), splits ? gh::blocks(owners, wide) : 1);
      grad_lapl_kernel<<<grid, splits ? wide : narrow, 0, on.stream()>>>(pass, job.n,
                                                                         on[job.grad_lapl]);
    }
  };
}

gh::Launcher set_up(const NlRatio& job, gh::Setup& setup) {
  return [&job, passes = Passes{setup, job}](gh::Launch& on) {
    const auto launch = [&](const Pass& for_up, const Pass& for_down) {
      const Pass pass = passes.needs_search(for_down.spline) ? for_up : passes.rounding(for_up);
      const std::size_t bytes = job.per_job * (33 * sizeof(float) + sizeof(Vec));
      nl_ratio_kernel<<<gh::blocks(job.job_count, 1), narrow, bytes, on.stream()>>>(
          pass, for_down.spline, job.system.up, on[job.jobs], job.per_job, on[job.points],
          on[job.ratios]);
    };
    for (int spin = 0; spin < 2 && job.body == Body::two; ++spin) {
      launch(passes.two_body(0, spin), passes.two_body(1, spin));
    }
    for (int s = 0; s < job.functors() && job.body == Body::one; ++s) {
      launch(passes.one_body(s), passes.one_body(s));
    }
  };
}

gh::Launcher set_up(const Derivs& job, gh::Setup& setup) {
  return [&job, passes = Passes{setup, job}](gh::Launch& on) {
    clear(on[job.derivs], job.derivs.count, on);
    for (const auto& [pass, functor] : passes.all(job.body)) {
      derivs_kernel<<<grid_of(job), narrow, 0, on.stream()>>>(
          pass, job.n, on[job.gradients], job.body == Body::two ? 0.5f : 1,
          on[job.derivs] + 2 * functor * job.coefficients, job.derivs.count / job.walkers);
    }
  };
}

gh::Launcher set_up(const Update& job, gh::Setup& setup) {
  return [&job, walkers = upload_pointers(setup, job, setup[job.moved])](gh::Launch& on) {
    update_kernel<<<grid_of(job), narrow, 0, on.stream()>>>(walkers, job.electron,
                                                            on[job.proposals], on[job.accepted]);
  };
}

gh::Launcher set_up(const Sweep& job, gh::Setup& setup) {
  float* const* const walkers = upload_pointers(setup, job, setup[job.moved]);
  return [&job, walkers, passes = Passes{setup, job, walkers}](gh::Launch& on) {
    gh::check(cudaMemcpyAsync(on[job.moved], on[job.electrons], job.moved.count * sizeof(float),
                              cudaMemcpyDeviceToDevice, on.stream()));
    for (int i = 0; i < static_cast<int>(job.n); ++i) {
      const Moves moves{i, on[job.proposals] + 3 * i, on[job.ratio_grad] + 4 * i, job.n};
      launch_move(job, passes, {.change = true, .gradient = true}, moves, on);
      decide_kernel<<<grid_of(job), narrow, 0, on.stream()>>>(walkers, moves, on[job.uniforms] + i,
                                                              on[job.accepted] + i);
    }
  };
}

}  // namespace spline::original

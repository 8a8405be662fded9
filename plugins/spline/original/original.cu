// The launch shapes of QMCPACK's legacy CUDA kernels. Each launch covers one functor, and adds to
// the output.
#include "plugins/spline/original/one_electron.cuh"
#include "plugins/spline/original/passes.cuh"
#include "plugins/spline/variants.hpp"

namespace spline::original {
namespace {

constexpr unsigned narrow = 32;
constexpr unsigned wide = max_threads;

unsigned grid_of(const Ensemble& op) { return static_cast<unsigned>(op.walkers); }

void launch_move(const Ensemble& op, const Passes& passes, MoveOutputs wanted, const Moves& moves,
                 gh::Launch& on) {
  auto kernel = move_kernel<true, true>;
  if (!wanted.gradient) kernel = move_kernel<true, false>;
  if (!wanted.change) kernel = move_kernel<false, true>;
  bool adds = false;
  const auto launch = [&](const Pass& pass, bool is_two_body) {
    const unsigned threads = (wanted.gradient ? passes.is_periodic() : is_two_body) ? wide : narrow;
    kernel<<<grid_of(op), threads, 0, on.stream()>>>(pass, moves, adds);
    adds = true;
  };
  for (int spin = 0; spin < 2 && op.body != Body::one; ++spin) {
    const Pass pass = passes.two_body(moves.electron < op.system.up ? 0 : 1, spin);
    launch(wanted.gradient ? passes.rounding(pass) : pass, true);
  }
  for (std::size_t s = 0; s < op.system.species.size() && op.body != Body::two; ++s) {
    launch(passes.one_body(s), false);
  }
}

}  // namespace

gh::Launcher set_up(const EvalVgl& op, gh::Setup& setup) {
  return [&op, spline = upload_spline(setup, op.functor)](gh::Launch& on) {
    eval_vgl_kernel<<<gh::blocks(op.radii.count, wide), wide, 0, on.stream()>>>(
        spline, on[op.radii], op.radii.count, on[op.vgl]);
  };
}

gh::Launcher set_up(const Sum& op, gh::Setup& setup) {
  return [&op, passes = Passes{setup, op}](gh::Launch& on) {
    clear(on[op.sum], op.walkers, on);
    for (int functor = 0; functor < op.functors(); ++functor) {
      if (op.body == Body::two) {
        sum_kernel<<<grid_of(op), wide, 0, on.stream()>>>(
            passes.two_body(functor / 2, (functor + 1) / 2), functor == 1 ? 1 : 0.5f, on[op.sum]);
      } else {
        Pass pass = passes.one_body(functor);
        std::swap(pass.owners, pass.partners);
        sum_kernel<<<grid_of(op), narrow, 0, on.stream()>>>(pass, 1, on[op.sum]);
      }
    }
  };
}

gh::Launcher set_up(const Move& op, gh::Setup& setup) {
  return [&op, passes = Passes{setup, op}](gh::Launch& on) {
    const float* const proposals = op.wanted.change ? on[op.proposals] : nullptr;
    launch_move(op, passes, op.wanted, {op.electron, proposals, on[op.result], 1}, on);
  };
}

gh::Launcher set_up(const GradLapl& op, gh::Setup& setup) {
  return [&op, passes = Passes{setup, op}](gh::Launch& on) {
    clear(on[op.grad_lapl], op.grad_lapl.count, on);
    for (const auto& [pass, functor] : passes.all(op.body)) {
      const int owners = pass.owners.last - pass.owners.first;
      if (owners == 0) continue;
      const bool splits = op.body == Body::two && passes.needs_search(pass.spline);
      const dim3 grid(grid_of(op), splits ? gh::blocks(owners, wide) : 1);
      grad_lapl_kernel<<<grid, splits ? wide : narrow, 0, on.stream()>>>(pass, op.n,
                                                                         on[op.grad_lapl]);
    }
  };
}

gh::Launcher set_up(const NlRatio& op, gh::Setup& setup) {
  return [&op, passes = Passes{setup, op}](gh::Launch& on) {
    const auto launch = [&](const Pass& for_up, const Pass& for_down) {
      const Pass pass = passes.needs_search(for_down.spline) ? for_up : passes.rounding(for_up);
      const std::size_t bytes = op.per_job * (33 * sizeof(float) + sizeof(Vec));
      nl_ratio_kernel<<<gh::blocks(op.job_count, 1), narrow, bytes, on.stream()>>>(
          pass, for_down.spline, op.system.up, on[op.jobs], op.per_job, on[op.points],
          on[op.ratios]);
    };
    for (int spin = 0; spin < 2 && op.body == Body::two; ++spin) {
      launch(passes.two_body(0, spin), passes.two_body(1, spin));
    }
    for (int s = 0; s < op.functors() && op.body == Body::one; ++s) {
      launch(passes.one_body(s), passes.one_body(s));
    }
  };
}

gh::Launcher set_up(const Derivs& op, gh::Setup& setup) {
  return [&op, passes = Passes{setup, op}](gh::Launch& on) {
    clear(on[op.derivs], op.derivs.count, on);
    for (const auto& [pass, functor] : passes.all(op.body)) {
      derivs_kernel<<<grid_of(op), narrow, 0, on.stream()>>>(
          pass, op.n, on[op.gradients], op.body == Body::two ? 0.5f : 1,
          on[op.derivs] + 2 * functor * op.coefficients, op.derivs.count / op.walkers);
    }
  };
}

gh::Launcher set_up(const Update& op, gh::Setup& setup) {
  return [&op, walkers = upload_pointers(setup, op, setup[op.moved])](gh::Launch& on) {
    update_kernel<<<grid_of(op), narrow, 0, on.stream()>>>(walkers, op.electron, on[op.proposals],
                                                           on[op.accepted]);
  };
}

gh::Launcher set_up(const Sweep& op, gh::Setup& setup) {
  float* const* const walkers = upload_pointers(setup, op, setup[op.moved]);
  return [&op, walkers, passes = Passes{setup, op, walkers}](gh::Launch& on) {
    gh::check(cudaMemcpyAsync(on[op.moved], on[op.electrons], op.moved.count * sizeof(float),
                              cudaMemcpyDeviceToDevice, on.stream()));
    for (int i = 0; i < static_cast<int>(op.n); ++i) {
      const Moves moves{i, on[op.proposals] + 3 * i, on[op.ratio_grad] + 4 * i, op.n};
      launch_move(op, passes, {.change = true, .gradient = true}, moves, on);
      decide_kernel<<<grid_of(op), narrow, 0, on.stream()>>>(walkers, moves, on[op.uniforms] + i,
                                                             on[op.accepted] + i);
    }
  };
}

}  // namespace spline::original

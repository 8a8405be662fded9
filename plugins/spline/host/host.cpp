// The host variants. Each thread takes one walker at a time.
#include <algorithm>

#include "gpuharness/parallel.hpp"
#include "plugins/spline/host/walker.hpp"
#include "plugins/spline/variants.hpp"

namespace spline::host {
namespace {

// Returns a launcher that calls body(on, model, walker, walker index) for every walker.
template <class Work>
gh::Launcher by_walker(const Ensemble& op, Work body) {
  return [&op, body, model = Model{op}](gh::Launch& on) {
    gh::parallel_ranges(op.walkers, 1, [&](std::size_t w, std::size_t) {
      Walker walker{op, model, on[op.electrons], w};
      body(on, model, walker, w);
    });
  };
}

double share_of_a_pair(const Ensemble& op) { return op.body == Body::two ? 0.5 : 1; }

}  // namespace

gh::Launcher set_up(const EvalVgl& op, gh::Setup& /*setup*/) {
  return [&op, tables = Tables{{op.functor}}](gh::Launch& on) {
    gh::parallel_for(op.radii.count, [&](std::size_t i) {
      store(on[op.vgl] + 3 * i, evaluate(tables.knots[0], tables.cubics.data(), on[op.radii][i]));
    });
  };
}

gh::Launcher set_up(const Sum& op, gh::Setup& /*setup*/) {
  return by_walker(op, [&op](gh::Launch& on, const Model&, Walker& walker, std::size_t w) {
    double total = 0;
    for (std::size_t i = 0; i < op.n; ++i) total += walker.field(i, walker.placed[i]).value;
    on[op.sum][w] = static_cast<float>(share_of_a_pair(op) * total);
  });
}

gh::Launcher set_up(const Move& op, gh::Setup& /*setup*/) {
  return by_walker(op, [&op](gh::Launch& on, const Model& model, Walker& walker, std::size_t w) {
    const Vec to = op.wanted.change ? model.brick.place(load(on[op.proposals], w))
                                    : walker.placed[op.electron];
    const std::array<float, 4> row = walker.ratio_grad(op.electron, to);
    std::copy_n(&row[op.wanted.first()], op.wanted.width(), on[op.result] + w * op.wanted.width());
  });
}

gh::Launcher set_up(const GradLapl& op, gh::Setup& /*setup*/) {
  return by_walker(op, [&op](gh::Launch& on, const Model& model, Walker& walker, std::size_t w) {
    for (std::size_t i = 0; i < op.n; ++i) {
      const Field field = walker.field(i, walker.placed[i]);
      float* const row = on[op.grad_lapl] + 4 * (w * op.n + i);
      store(row, -1 * model.brick.from_brick_axes(field.gradient));
      row[3] = -field.laplacian;
    }
  });
}

gh::Launcher set_up(const NlRatio& op, gh::Setup& /*setup*/) {
  return [&op, model = Model{op}](gh::Launch& on) {
    std::vector<Walker> walkers;
    walkers.reserve(op.walkers);
    for (std::size_t w = 0; w < op.walkers; ++w) {
      walkers.emplace_back(op, model, on[op.electrons], w);
    }
    gh::parallel_ranges(op.job_count, 1, [&](std::size_t k, std::size_t) {
      const Walker& walker = walkers[on[op.jobs][2 * k]];
      const int i = on[op.jobs][2 * k + 1];
      const float before = walker.field(i, walker.placed[i]).value;
      for (std::size_t p = k * op.per_job; p < (k + 1) * op.per_job; ++p) {
        const Vec point = model.brick.place(load(on[op.points], p));
        on[op.ratios][p] *= std::exp(before - walker.field(i, point).value);
      }
    });
  };
}

gh::Launcher set_up(const Derivs& op, gh::Setup& /*setup*/) {
  return by_walker(op, [&op](gh::Launch& on, const Model& model, Walker& walker, std::size_t w) {
    std::vector<double> totals(op.derivs.count / op.walkers);
    for (std::size_t i = 0; i < op.n; ++i) {
      const Vec gradient = model.brick.to_brick_axes(load(on[op.gradients], w * op.n + i));
      walker.for_each_pair(i, walker.placed[i], [&](int functor, const Pair& pair) {
        double* const rows = &totals[2 * (functor - op.first_functor()) * op.coefficients];
        add_derivatives(model.tables.knots[functor], pair, gradient, [&](int q, float b, float e) {
          rows[2 * q] -= share_of_a_pair(op) * b;
          rows[2 * q + 1] += e;
        });
      });
    }
    std::ranges::transform(totals, on[op.derivs] + w * totals.size(),
                           [](double total) { return static_cast<float>(total); });
  });
}

gh::Launcher set_up(const Update& op, gh::Setup& /*setup*/) {
  return [&op](gh::Launch& on) {
    gh::parallel_for(op.walkers, [&](std::size_t w) {
      if (on[op.accepted][w] == 0) return;
      store(on[op.moved] + 3 * (w * op.n + op.electron), load(on[op.proposals], w));
    });
  };
}

gh::Launcher set_up(const Sweep& op, gh::Setup& /*setup*/) {
  return by_walker(op, [&op](gh::Launch& on, const Model& model, Walker& walker, std::size_t w) {
    for (std::size_t i = 0; i < op.n; ++i) {
      const std::size_t k = w * op.n + i;
      const Vec to = model.brick.place(load(on[op.proposals], k));
      const std::array<float, 4> row = walker.ratio_grad(i, to);
      const bool accepts = metropolis_accepts(row[0], on[op.uniforms][k]);
      if (accepts) walker.placed[i] = to;
      std::ranges::copy(row, on[op.ratio_grad] + 4 * k);
      on[op.accepted][k] = accepts ? 1 : 0;
      store(on[op.moved] + 3 * k, load(on[accepts ? op.proposals : op.electrons], k));
    }
  });
}

}  // namespace spline::host

// The host variants: a walker to a thread.
#include <algorithm>

#include "gpuharness/parallel.hpp"
#include "plugins/spline/host/walker.hpp"
#include "plugins/spline/variants.hpp"

namespace spline::host {
namespace {

// Launches body(on, model, walker, its number) for every walker.
template <class Work>
gh::Launcher by_walker(const Ensemble& job, Work body) {
  return [&job, body, model = Model{job}](gh::Launch& on) {
    gh::parallel_ranges(job.walkers, 1, [&](std::size_t w, std::size_t) {
      Walker walker{job, model, on[job.electrons], w};
      body(on, model, walker, w);
    });
  };
}

double share_of_a_pair(const Ensemble& job) { return job.body == Body::two ? 0.5 : 1; }

}  // namespace

gh::Launcher set_up(const EvalVgl& job, gh::Setup& /*setup*/) {
  return [&job, tables = Tables{{job.functor}}](gh::Launch& on) {
    gh::parallel_for(job.radii.count, [&](std::size_t i) {
      store(on[job.vgl] + 3 * i, evaluate(tables.knots[0], tables.cubics.data(), on[job.radii][i]));
    });
  };
}

gh::Launcher set_up(const Sum& job, gh::Setup& /*setup*/) {
  return by_walker(job, [&job](gh::Launch& on, const Model&, Walker& walker, std::size_t w) {
    double total = 0;
    for (std::size_t i = 0; i < job.n; ++i) total += walker.field(i, walker.placed[i]).value;
    on[job.sum][w] = static_cast<float>(share_of_a_pair(job) * total);
  });
}

gh::Launcher set_up(const Move& job, gh::Setup& /*setup*/) {
  return by_walker(job, [&job](gh::Launch& on, const Model& model, Walker& walker, std::size_t w) {
    const Vec to = job.wanted.change ? model.brick.place(load(on[job.proposals], w))
                                     : walker.placed[job.electron];
    const std::array<float, 4> row = walker.ratio_grad(job.electron, to);
    std::copy_n(&row[job.wanted.first()], job.wanted.width(),
                on[job.result] + w * job.wanted.width());
  });
}

gh::Launcher set_up(const GradLapl& job, gh::Setup& /*setup*/) {
  return by_walker(job, [&job](gh::Launch& on, const Model& model, Walker& walker, std::size_t w) {
    for (std::size_t i = 0; i < job.n; ++i) {
      const Field field = walker.field(i, walker.placed[i]);
      float* const row = on[job.grad_lapl] + 4 * (w * job.n + i);
      store(row, -1 * model.brick.turned_out(field.gradient));
      row[3] = -field.laplacian;
    }
  });
}

gh::Launcher set_up(const NlRatio& job, gh::Setup& /*setup*/) {
  return [&job, model = Model{job}](gh::Launch& on) {
    std::vector<Walker> walkers;
    walkers.reserve(job.walkers);
    for (std::size_t w = 0; w < job.walkers; ++w) {
      walkers.emplace_back(job, model, on[job.electrons], w);
    }
    gh::parallel_ranges(job.job_count, 1, [&](std::size_t k, std::size_t) {
      const Walker& walker = walkers[on[job.jobs][2 * k]];
      const int i = on[job.jobs][2 * k + 1];
      const float before = walker.field(i, walker.placed[i]).value;
      for (std::size_t p = k * job.per_job; p < (k + 1) * job.per_job; ++p) {
        const Vec point = model.brick.place(load(on[job.points], p));
        on[job.ratios][p] *= std::exp(before - walker.field(i, point).value);
      }
    });
  };
}

gh::Launcher set_up(const Derivs& job, gh::Setup& /*setup*/) {
  return by_walker(job, [&job](gh::Launch& on, const Model& model, Walker& walker, std::size_t w) {
    std::vector<double> totals(job.derivs.count / job.walkers);
    for (std::size_t i = 0; i < job.n; ++i) {
      const Vec gradient = model.brick.turned_in(load(on[job.gradients], w * job.n + i));
      walker.for_each_pair(i, walker.placed[i], [&](int functor, const Pair& pair) {
        double* const rows = &totals[2 * (functor - job.first_functor()) * job.coefficients];
        add_derivatives(model.tables.knots[functor], pair, gradient, [&](int q, float b, float e) {
          rows[2 * q] -= share_of_a_pair(job) * b;
          rows[2 * q + 1] += e;
        });
      });
    }
    std::ranges::transform(totals, on[job.derivs] + w * totals.size(),
                           [](double total) { return static_cast<float>(total); });
  });
}

gh::Launcher set_up(const Update& job, gh::Setup& /*setup*/) {
  return [&job](gh::Launch& on) {
    gh::parallel_for(job.walkers, [&](std::size_t w) {
      if (on[job.accepted][w] == 0) return;
      store(on[job.moved] + 3 * (w * job.n + job.electron), load(on[job.proposals], w));
    });
  };
}

gh::Launcher set_up(const Sweep& job, gh::Setup& /*setup*/) {
  return by_walker(job, [&job](gh::Launch& on, const Model& model, Walker& walker, std::size_t w) {
    for (std::size_t i = 0; i < job.n; ++i) {
      const std::size_t k = w * job.n + i;
      const Vec to = model.brick.place(load(on[job.proposals], k));
      const std::array<float, 4> row = walker.ratio_grad(i, to);
      const bool accepts = metropolis_accepts(row[0], on[job.uniforms][k]);
      if (accepts) walker.placed[i] = to;
      std::ranges::copy(row, on[job.ratio_grad] + 4 * k);
      on[job.accepted][k] = accepts ? 1 : 0;
      store(on[job.moved] + 3 * k, load(on[accepts ? job.proposals : job.electrons], k));
    }
  });
}

}  // namespace spline::host

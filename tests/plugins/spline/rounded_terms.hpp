// Kernels that round each pair's terms to the type Narrow, and add them in float32. With float they
// are right, though they add a walker's total one electron after another.
#pragma once

#include "gpuharness/launch.hpp"
#include "plugins/spline/host/walker.hpp"

namespace spline {

template <class Narrow>
struct RoundedTerms {
  static float rounded(float x) { return x == 0 ? 0 : static_cast<float>(static_cast<Narrow>(x)); }
  static Vec rounded(Vec v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }

  // The gradient is in the caller's axes.
  static Field field(const host::Model& model, const host::Walker& walker, std::size_t i, Vec at) {
    Field sum;
    walker.for_each_pair(i, at, [&](int functor, const Pair& pair) {
      const Vec u = evaluate(model.tables.knots[functor], model.tables.cubics.data(), pair.r);
      const auto [value, slope, bend] = rounded(u);
      sum.value += value;
      sum.gradient = sum.gradient + slope * pair.per_r * pair.d;
      sum.laplacian += bend + 2 * slope * pair.per_r;
    });
    sum.gradient = model.brick.from_brick_axes(sum.gradient);
    return sum;
  }

  static std::array<float, 4> ratio_grad(const host::Model& model, const host::Walker& walker,
                                         std::size_t i, Vec to) {
    const Field after = field(model, walker, i, to);
    const auto [x, y, z] = after.gradient;
    return {after.value - field(model, walker, i, walker.placed[i]).value, x, y, z};
  }

  static void run(const EvalVgl& op, gh::Launch& on) {
    const Tables tables{{op.functor}};
    for (std::size_t i = 0; i < op.radii.count; ++i) {
      store(on[op.vgl] + 3 * i,
            rounded(evaluate(tables.knots[0], tables.cubics.data(), on[op.radii][i])));
    }
  }

  template <class Op>
  static void run(const Op& op, gh::Launch& on) {
    const host::Model model{op};
    for (std::size_t w = 0; w < op.walkers; ++w) {
      run(op, on, model, host::Walker{op, model, on[op.electrons], w}, w);
    }
  }

  static void run(const Sum& op, gh::Launch& on, const host::Model& model,
                  const host::Walker& walker, std::size_t w) {
    float total = 0;
    for (std::size_t i = 0; i < op.n; ++i) total += field(model, walker, i, walker.placed[i]).value;
    on[op.sum][w] = op.body == Body::two ? total / 2 : total;
  }

  static void run(const Move& op, gh::Launch& on, const host::Model& model,
                  const host::Walker& walker, std::size_t w) {
    const Vec to = op.wanted.change ? model.brick.place(load(on[op.proposals], w))
                                    : walker.placed[op.electron];
    const std::array<float, 4> row = ratio_grad(model, walker, op.electron, to);
    std::copy_n(&row[op.wanted.first()], op.wanted.width(), on[op.result] + w * op.wanted.width());
  }

  static void run(const GradLapl& op, gh::Launch& on, const host::Model& model,
                  const host::Walker& walker, std::size_t w) {
    for (std::size_t i = 0; i < op.n; ++i) {
      const Field sum = field(model, walker, i, walker.placed[i]);
      float* const row = on[op.grad_lapl] + 4 * (w * op.n + i);
      store(row, -1 * sum.gradient);
      row[3] = -sum.laplacian;
    }
  }

  static void run(const NlRatio& op, gh::Launch& on, const host::Model& model,
                  const host::Walker& walker, std::size_t w) {
    for (std::size_t p = 0; p < op.job_count * op.per_job; ++p) {
      const int* const row = on[op.jobs] + 2 * (p / op.per_job);
      if (std::cmp_not_equal(row[0], w)) continue;
      const Vec point = model.brick.place(load(on[op.points], p));
      on[op.ratios][p] *= std::exp(-ratio_grad(model, walker, row[1], point)[0]);
    }
  }

  static void run(const Derivs& op, gh::Launch& on, const host::Model& model,
                  const host::Walker& walker, std::size_t w) {
    std::vector<float> totals(op.derivs.count / op.walkers);
    for (std::size_t i = 0; i < op.n; ++i) {
      std::vector<float> own(totals.size());
      const Vec gradient = model.brick.to_brick_axes(load(on[op.gradients], w * op.n + i));
      walker.for_each_pair(i, walker.placed[i], [&](int functor, const Pair& pair) {
        float* const rows = &own[2 * (functor - op.first_functor()) * op.coefficients];
        add_derivatives(model.tables.knots[functor], pair, gradient, [&](int q, float b, float e) {
          rows[2 * q] -= rounded(op.body == Body::two ? b / 2 : b);
          rows[2 * q + 1] += rounded(e);
        });
      });
      std::ranges::transform(totals, own, totals.begin(), std::plus{});
    }
    std::ranges::copy(totals, on[op.derivs] + w * totals.size());
  }
};

}  // namespace spline

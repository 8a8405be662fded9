#include "plugins/spline/check/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "gpuharness/error.hpp"
#include "plugins/spline/check/notes.hpp"
#include "plugins/spline/check/sample.hpp"
#include "references/spline/sweep.hpp"

namespace spline {
namespace {

// Writes the expected elements of one output, for the checked walkers. It is thread-safe.
class ExpectationWriter {
 public:
  ExpectationWriter(const Ensemble& op, gh::Reference& ref, gh::Output<float> output)
      : sample{declare_sample(op, ref, output, ref.random(output).bits())},
        op_{op},
        ref_{ref},
        output_{output},
        notes_{op.system.notes} {}

  [[nodiscard]] exact::Walker walker(std::size_t w) const {
    return {op_.system, op_.body, points_of(ref_[op_.electrons], w * op_.n, op_.n)};
  }

  // Calls use(walker indices, walkers) for each batch of the checked walkers. The caller runs in
  // parallel over their electrons, so that even a few large walkers use all the cores.
  template <class Use>
  void for_each_batch(const Use& use) const {
    for (std::span rest{sample}; !rest.empty();) {
      const auto numbers = rest.first(std::min(rest.size(), op_.batch_of_walkers()));
      std::vector<std::unique_ptr<exact::Walker>> walkers(numbers.size());
      in_parallel(numbers.size(), [&](std::size_t k) {
        walkers[k] = std::make_unique<exact::Walker>(walker(numbers[k]));
      });
      use(numbers, walkers);
      rest = rest.subspan(numbers.size());
    }
  }

  void expect(std::size_t i, const exact::Bounded& bound) { expect(i, bound, bound.value); }

  // For an element that is computed from `factor`, a value of the Jastrow factor.
  void expect(std::size_t i, const exact::Bounded& bound, double factor) {
    notes_.record(factor);
    if (!std::isfinite(bound.worst)) is_defined_ = false;
    expect_bounded(ref_, output_, i, bound);
  }

  void finish() const {
    require_distinct_positions(is_defined_);
    notes_.write(ref_);
  }

  [[nodiscard]] const Notes& notes() const { return notes_; }

  const std::vector<std::size_t> sample;

 private:
  const Ensemble& op_;
  gh::Reference& ref_;
  gh::Output<float> output_;
  Notes notes_;
  std::atomic<bool> is_defined_ = true;
};

// The rows of `jobs` that belong to the checked walkers.
std::vector<std::uint32_t> sampled_jobs(const NlRatio& op, std::span<const int> jobs,
                                        const std::vector<std::size_t>& sample) {
  std::vector<std::uint32_t> chosen;
  for (std::size_t k = 0; k < op.job_count; ++k) {
    const int w = jobs[2 * k];
    const int i = jobs[2 * k + 1];
    if (w < 0 || i < 0 || std::cmp_greater_equal(w, op.walkers) ||
        std::cmp_greater_equal(i, op.n)) {
      throw gh::BadInput{
          fmt::format("row {} of the input \"jobs\" names walker {} and electron {},"
                      " but there are {} walkers of {} electrons",
                      k, w, i, op.walkers, op.n)};
    }
    if (std::ranges::binary_search(sample, static_cast<std::size_t>(w))) {
      chosen.push_back(static_cast<std::uint32_t>(k));
    }
  }
  return chosen;
}

// An absolute error in the exponent is a relative error in the ratio. A kernel may also spend one
// exponential (four roundings) and one product on each functor, and the last product may underflow.
exact::Bounded ratio_of(double factor, const exact::Bounded& change, int functors) {
  constexpr double underflow = 0x1p-126;
  const double own = gh::roundings<float>(5 * functors);
  const double ratio = factor * std::exp(-change.value);
  const double size = std::abs(ratio) * std::exp(change.worst + own);
  return {ratio, size * (change.worst + own) + underflow, size * (change.bias + own) + underflow,
          size * change.scale};
}

}  // namespace

// The radius is exact, but scaling it to a knot interval rounds twice. The errors of a single term
// cannot average out, so only the worst-case bound is used.
void expect(const EvalVgl& op, gh::Reference& ref) {
  const auto radii = ref[op.radii];
  require_in_range(radii, "radii");
  if (std::ranges::min(radii) < 0) throw gh::BadInput{"the input \"radii\" has a negative element"};
  ref.derived(op.vgl);
  const exact::BSpline spline{op.functor};
  Notes notes{op.notes};
  gh::parallel_for(radii.size(), [&](std::size_t i) {
    const exact::Radial u = spline.at(radii[i], exact::unit_round_off * radii[i] / 2);
    for (int m = 0; m < 3; ++m) {
      ref.expect(op.vgl, 3 * i + m, u.value[m], u.bias[m] + 4 * u.noise[m]);
      notes.record(u.value[m]);
    }
  });
  notes.write(ref);
}

void expect(const Sum& op, gh::Reference& ref) {
  ExpectationWriter writer{op, ref, op.sum};
  std::vector<exact::TermSum> values;
  writer.for_each_batch([&](auto numbers, const auto& walkers) {
    values.resize(walkers.size() * op.n);
    in_parallel(values.size(), [&](std::size_t k) {
      values[k] = walkers[k / op.n]->value(static_cast<int>(k % op.n));
    });
    in_parallel(walkers.size(), [&](std::size_t k) {
      writer.expect(numbers[k], walkers[k]->sum(std::span{values}.subspan(k * op.n, op.n)));
    });
  });
  writer.finish();
}

void expect(const Move& op, gh::Reference& ref) {
  ExpectationWriter writer{op, ref, op.result};
  const auto targets = op.wanted.change ? ref[op.proposals] : ref[op.electrons];
  if (op.wanted.change) require_in_range(targets, "proposals");
  in_parallel(writer.sample.size(), [&](std::size_t k) {
    const std::size_t w = writer.sample[k];
    const Point to = points_of(targets, op.wanted.change ? w : w * op.n + op.electron, 1)[0];
    const exact::RatioGrad row = exact::ratio_grad(writer.walker(w), op.electron, to);
    for (int c = 0; c < op.wanted.width(); ++c) {
      writer.expect(w * op.wanted.width() + c, row[op.wanted.first() + c]);
    }
  });
  writer.finish();
}

void expect(const GradLapl& op, gh::Reference& ref) {
  ExpectationWriter writer{op, ref, op.grad_lapl};
  writer.for_each_batch([&](auto numbers, const auto& walkers) {
    in_parallel(walkers.size() * op.n, [&](std::size_t k) {
      const exact::Field field = walkers[k / op.n]->field(static_cast<int>(k % op.n));
      const std::size_t row = numbers[k / op.n] * op.n + k % op.n;
      for (int c = 0; c < 4; ++c) {
        const exact::TermSum& sum = c < 3 ? field.gradient[c] : field.laplacian;
        writer.expect(4 * row + c, sum.negated().bounded());
      }
    });
  });
  writer.finish();
}

void expect(const NlRatio& op, gh::Reference& ref) {
  const auto q = static_cast<std::size_t>(op.per_job);
  ExpectationWriter writer{op, ref, op.ratios};
  require_in_range(ref[op.points], "points");
  require_in_range(ref[op.ratios], "ratios");
  const auto jobs = ref[op.jobs];
  const auto expect_job = [&](std::size_t k, const exact::Walker& walker) {
    std::vector<Point> points = points_of(ref[op.points], k * q, q);
    points.push_back(walker.position(jobs[2 * k + 1]));
    std::vector<exact::TermSum> values(q + 1);
    walker.values(jobs[2 * k + 1], points, values);
    for (std::size_t p = 0; p < q; ++p) {
      const exact::Bounded change = exact::change(values[q], values[p]);
      writer.expect(k * q + p, ratio_of(ref[op.ratios][k * q + p], change, op.functors()),
                    change.value);
    }
  };

  const auto walker_of = [&](std::size_t k) { return static_cast<std::size_t>(jobs[2 * k]); };
  std::vector<std::uint32_t> chosen = sampled_jobs(op, jobs, writer.sample);
  std::ranges::sort(chosen, {}, walker_of);
  writer.for_each_batch([&](auto numbers, const auto& walkers) {
    const std::span batch{std::ranges::lower_bound(chosen, numbers.front(), {}, walker_of),
                          std::ranges::upper_bound(chosen, numbers.back(), {}, walker_of)};
    in_parallel(batch.size(), [&](std::size_t c) {
      const auto place = std::ranges::lower_bound(numbers, walker_of(batch[c])) - numbers.begin();
      expect_job(batch[c], *walkers[place]);
    });
  });
  writer.notes().write(ref);
}

void expect(const Derivs& op, gh::Reference& ref) {
  ExpectationWriter writer{op, ref, op.derivs};
  require_in_range(ref[op.gradients], "gradients");
  in_parallel(writer.sample.size(), [&](std::size_t k) {
    const std::size_t w = writer.sample[k];
    std::size_t i = w * op.derivs.count / op.walkers;
    for (auto& rows : writer.walker(w).derivatives(points_of(ref[op.gradients], w * op.n, op.n))) {
      rows.resize(op.coefficients);
      for (const exact::Derivatives& row : rows) {
        writer.expect(i++, row.log_psi);
        writer.expect(i++, row.kinetic_energy);
      }
    }
  });
  writer.finish();
}

void expect(const Update& op, gh::Reference& ref) {
  gh::parallel_for(op.moved.count, [&](std::size_t k) {
    const std::size_t w = k / 3 / op.n;
    const bool moves = std::cmp_equal(k / 3 % op.n, op.electron) && ref[op.accepted][w] != 0;
    ref.expect_bits(op.moved, k, moves ? ref[op.proposals][3 * w + k % 3] : ref[op.electrons][k]);
  });
}

}  // namespace spline

#include "plugins/spline/job/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "gpuharness/error.hpp"
#include "plugins/spline/job/notes.hpp"
#include "plugins/spline/job/sample.hpp"
#include "references/spline/sweep.hpp"

namespace spline {
namespace {

// States one output's elements for a sample of the walkers, from any thread.
class Statement {
 public:
  Statement(const Ensemble& job, gh::Reference& ref, gh::Output<float> output)
      : sample{declare_sample(job, ref, output, ref.random(output).bits())},
        job_{job},
        ref_{ref},
        output_{output},
        notes_{job.system.notes} {}

  [[nodiscard]] exact::Walker walker(std::size_t w) const {
    return {job_.system, job_.body, points_of(ref_[job_.electrons], w * job_.n, job_.n)};
  }

  // Calls use(numbers, their walkers) for one part of the sample after another. The caller shares
  // out their electrons, so that few large walkers fill the cores too.
  template <class Use>
  void for_each_batch(const Use& use) const {
    for (std::span rest{sample}; !rest.empty();) {
      const auto numbers = rest.first(std::min(rest.size(), job_.batch_of_walkers()));
      std::vector<std::unique_ptr<exact::Walker>> walkers(numbers.size());
      in_parallel(numbers.size(), [&](std::size_t k) {
        walkers[k] = std::make_unique<exact::Walker>(walker(numbers[k]));
      });
      use(numbers, walkers);
      rest = rest.subspan(numbers.size());
    }
  }

  void state(std::size_t i, const exact::Bounded& it) { state(i, it, it.value); }

  // For an element that is a function of a value of the factor.
  void state(std::size_t i, const exact::Bounded& it, double factor) {
    notes_.saw(factor);
    if (!std::isfinite(it.worst)) is_defined_ = false;
    expect_bounded(ref_, output_, i, it);
  }

  void finish() const {
    require_apart(is_defined_);
    notes_.write(ref_);
  }

  [[nodiscard]] const Notes& notes() const { return notes_; }

  const std::vector<std::size_t> sample;

 private:
  const Ensemble& job_;
  gh::Reference& ref_;
  gh::Output<float> output_;
  Notes notes_;
  std::atomic<bool> is_defined_ = true;
};

// The rows of `jobs` that belong to the sample's walkers.
std::vector<std::uint32_t> sampled_jobs(const NlRatio& job, std::span<const int> jobs,
                                        const std::vector<std::size_t>& sample) {
  std::vector<std::uint32_t> chosen;
  for (std::size_t k = 0; k < job.job_count; ++k) {
    const int w = jobs[2 * k];
    const int i = jobs[2 * k + 1];
    if (w < 0 || i < 0 || std::cmp_greater_equal(w, job.walkers) ||
        std::cmp_greater_equal(i, job.n)) {
      throw gh::BadInput{
          fmt::format("row {} of the input \"jobs\" names walker {} and electron {},"
                      " but there are {} walkers of {} electrons",
                      k, w, i, job.walkers, job.n)};
    }
    if (std::ranges::binary_search(sample, static_cast<std::size_t>(w))) {
      chosen.push_back(static_cast<std::uint32_t>(k));
    }
  }
  return chosen;
}

// An error of the exponent is a relative error of the ratio. Each functor may have an exponential,
// good to four roundings, and a product of its own, and the last product may underflow.
exact::Bounded ratio_of(double factor, const exact::Bounded& change, int functors) {
  constexpr double underflow = 0x1p-126;
  const double own = gh::roundings<float>(5 * functors);
  const double ratio = factor * std::exp(-change.value);
  const double size = std::abs(ratio) * std::exp(change.worst + own);
  return {ratio, size * (change.worst + own) + underflow, size * (change.bias + own) + underflow,
          size * change.scale};
}

}  // namespace

// The radius is exact, but scaling it to an interval rounds twice. One term has nothing to average
// out, so only the worst case is stated.
void expect(const EvalVgl& job, gh::Reference& ref) {
  const auto radii = ref[job.radii];
  require_moderate(radii, "radii");
  if (std::ranges::min(radii) < 0) throw gh::BadInput{"the input \"radii\" has a negative element"};
  ref.derived(job.vgl);
  const exact::BSpline spline{job.functor};
  Notes notes{job.notes};
  gh::parallel_for(radii.size(), [&](std::size_t i) {
    const exact::Radial u = spline.at(radii[i], exact::unit_round_off * radii[i] / 2);
    for (int m = 0; m < 3; ++m) {
      ref.expect(job.vgl, 3 * i + m, u.value[m], u.bias[m] + 4 * u.noise[m]);
      notes.saw(u.value[m]);
    }
  });
  notes.write(ref);
}

void expect(const Sum& job, gh::Reference& ref) {
  Statement statement{job, ref, job.sum};
  std::vector<exact::Tally> values;
  statement.for_each_batch([&](auto numbers, const auto& walkers) {
    values.resize(walkers.size() * job.n);
    in_parallel(values.size(), [&](std::size_t k) {
      values[k] = walkers[k / job.n]->value(static_cast<int>(k % job.n));
    });
    in_parallel(walkers.size(), [&](std::size_t k) {
      statement.state(numbers[k], walkers[k]->sum(std::span{values}.subspan(k * job.n, job.n)));
    });
  });
  statement.finish();
}

void expect(const Move& job, gh::Reference& ref) {
  Statement statement{job, ref, job.result};
  const auto targets = job.wanted.change ? ref[job.proposals] : ref[job.electrons];
  if (job.wanted.change) require_moderate(targets, "proposals");
  in_parallel(statement.sample.size(), [&](std::size_t k) {
    const std::size_t w = statement.sample[k];
    const Point to = points_of(targets, job.wanted.change ? w : w * job.n + job.electron, 1)[0];
    const exact::RatioGrad row = exact::ratio_grad(statement.walker(w), job.electron, to);
    for (int c = 0; c < job.wanted.width(); ++c) {
      statement.state(w * job.wanted.width() + c, row[job.wanted.first() + c]);
    }
  });
  statement.finish();
}

void expect(const GradLapl& job, gh::Reference& ref) {
  Statement statement{job, ref, job.grad_lapl};
  statement.for_each_batch([&](auto numbers, const auto& walkers) {
    in_parallel(walkers.size() * job.n, [&](std::size_t k) {
      const exact::Field field = walkers[k / job.n]->field(static_cast<int>(k % job.n));
      const std::size_t row = numbers[k / job.n] * job.n + k % job.n;
      for (int c = 0; c < 4; ++c) {
        const exact::Tally& sum = c < 3 ? field.gradient[c] : field.laplacian;
        statement.state(4 * row + c, sum.negated().bounded());
      }
    });
  });
  statement.finish();
}

void expect(const NlRatio& job, gh::Reference& ref) {
  const auto q = static_cast<std::size_t>(job.per_job);
  Statement statement{job, ref, job.ratios};
  require_moderate(ref[job.points], "points");
  require_moderate(ref[job.ratios], "ratios");
  const auto jobs = ref[job.jobs];
  const auto state_job = [&](std::size_t k, const exact::Walker& walker) {
    std::vector<Point> points = points_of(ref[job.points], k * q, q);
    points.push_back(walker.position(jobs[2 * k + 1]));
    std::vector<exact::Tally> values(q + 1);
    walker.values(jobs[2 * k + 1], points, values);
    for (std::size_t p = 0; p < q; ++p) {
      const exact::Bounded change = exact::change(values[q], values[p]);
      statement.state(k * q + p, ratio_of(ref[job.ratios][k * q + p], change, job.functors()),
                      change.value);
    }
  };

  const auto walker_of = [&](std::size_t k) { return static_cast<std::size_t>(jobs[2 * k]); };
  std::vector<std::uint32_t> chosen = sampled_jobs(job, jobs, statement.sample);
  std::ranges::sort(chosen, {}, walker_of);
  statement.for_each_batch([&](auto numbers, const auto& walkers) {
    const std::span batch{std::ranges::lower_bound(chosen, numbers.front(), {}, walker_of),
                          std::ranges::upper_bound(chosen, numbers.back(), {}, walker_of)};
    in_parallel(batch.size(), [&](std::size_t c) {
      const auto place = std::ranges::lower_bound(numbers, walker_of(batch[c])) - numbers.begin();
      state_job(batch[c], *walkers[place]);
    });
  });
  statement.notes().write(ref);
}

void expect(const Derivs& job, gh::Reference& ref) {
  Statement statement{job, ref, job.derivs};
  require_moderate(ref[job.gradients], "gradients");
  in_parallel(statement.sample.size(), [&](std::size_t k) {
    const std::size_t w = statement.sample[k];
    std::size_t i = w * job.derivs.count / job.walkers;
    for (auto& rows :
         statement.walker(w).derivatives(points_of(ref[job.gradients], w * job.n, job.n))) {
      rows.resize(job.coefficients);
      for (const exact::Derivatives& row : rows) {
        statement.state(i++, row.log_psi);
        statement.state(i++, row.kinetic_energy);
      }
    }
  });
  statement.finish();
}

void expect(const Update& job, gh::Reference& ref) {
  gh::parallel_for(job.moved.count, [&](std::size_t k) {
    const std::size_t w = k / 3 / job.n;
    const bool moves = std::cmp_equal(k / 3 % job.n, job.electron) && ref[job.accepted][w] != 0;
    ref.expect_bits(job.moved, k,
                    moves ? ref[job.proposals][3 * w + k % 3] : ref[job.electrons][k]);
  });
}

}  // namespace spline

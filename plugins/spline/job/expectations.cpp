#include "plugins/spline/job/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "gpuharness/error.hpp"
#include "plugins/spline/job/sample.hpp"
#include "references/spline/sweep.hpp"

namespace spline {
namespace {

// States one output's elements for a sample of the walkers, from any thread.
class Statement {
 public:
  Statement(const Ensemble& job, gh::Reference& ref, gh::Output<float> output, std::size_t fields)
      : sample{declare_sample(job, ref, output, fields, ref.random(output).bits())},
        job_{job},
        ref_{ref},
        output_{output} {}

  [[nodiscard]] exact::Walker walker(std::size_t w) const {
    return {job_.system, job_.body, points_of(ref_[job_.electrons], w * job_.n, job_.n)};
  }

  // Calls use(numbers, their walkers) for one stretch of the sample after another.
  template <class Use>
  void for_each_batch(const Use& use) const {
    for (std::span rest{sample}; !rest.empty();) {
      const auto numbers = rest.first(std::min(rest.size(), job_.batch_of_walkers()));
      std::vector<exact::Walker> walkers;
      walkers.reserve(numbers.size());
      for (const std::size_t w : numbers) walkers.push_back(walker(w));
      use(numbers, walkers);
      rest = rest.subspan(numbers.size());
    }
  }

  void state(std::size_t i, const exact::Bounded& it) {
    if (!std::isfinite(it.allowed)) is_defined_ = false;
    ref_.expect(output_, i, it.value, it.allowed);
  }

  void finish() const { require_apart(is_defined_); }

  const std::vector<std::size_t> sample;

 private:
  const Ensemble& job_;
  gh::Reference& ref_;
  gh::Output<float> output_;
  std::atomic<bool> is_defined_ = true;
};

// Calls use(walker number, each electron's field). Few large walkers must fill the cores too.
template <class Use>
void for_each_walker(const Ensemble& job, const Statement& statement, const Use& use) {
  std::vector<exact::Field> fields;
  statement.for_each_batch([&](auto numbers, const auto& walkers) {
    fields.resize(walkers.size() * job.n);
    in_parallel(fields.size(), [&](std::size_t k) {
      fields[k] = walkers[k / job.n].field(static_cast<int>(k % job.n));
    });
    in_parallel(walkers.size(), [&](std::size_t k) {
      use(numbers[k], walkers[k], std::span{fields}.subspan(k * job.n, job.n));
    });
  });
}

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

}  // namespace

// The radius is exact, but scaling it to an interval rounds twice.
void expect(const EvalVgl& job, gh::Reference& ref) {
  const auto radii = ref[job.radii];
  require_moderate(radii, "radii");
  if (std::ranges::min(radii) < 0) throw gh::BadInput{"the input \"radii\" has a negative element"};
  const exact::BSpline spline{job.functor};
  gh::parallel_for(radii.size(), [&](std::size_t i) {
    const exact::Radial u = spline.at(radii[i], 2 * exact::unit_round_off * spline.cutoff());
    for (int m = 0; m < 3; ++m) ref.expect(job.vgl, 3 * i + m, u.value[m], 2 * u.error[m]);
  });
}

void expect(const Sum& job, gh::Reference& ref) {
  Statement statement{job, ref, job.sum, job.n};
  for_each_walker(job, statement, [&](std::size_t w, const exact::Walker& walker, auto fields) {
    std::vector<exact::Tally> values;
    for (const exact::Field& field : fields) values.push_back(field.value);
    statement.state(w, walker.sum(values));
  });
}

void expect(const Move& job, gh::Reference& ref) {
  Statement statement{job, ref, job.result, 2};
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
  Statement statement{job, ref, job.grad_lapl, job.n};
  for_each_walker(job, statement, [&](std::size_t w, const exact::Walker&, auto fields) {
    for (std::size_t i = 0; i < job.n; ++i) {
      for (int c = 0; c < 4; ++c) {
        const exact::Tally& sum = c < 3 ? fields[i].gradient[c] : fields[i].laplacian;
        statement.state(4 * (w * job.n + i) + c, sum.times(-1).bounded());
      }
    }
  });
  statement.finish();
}

// An error of the exponent is a relative error of the ratio. Each functor may have an exponential,
// good to four roundings, and a product of its own, and the last product may underflow.
void expect(const NlRatio& job, gh::Reference& ref) {
  const auto q = static_cast<std::size_t>(job.per_job);
  Statement statement{job, ref, job.ratios, gh::ceil_div(job.job_count, job.walkers) * (q + 1)};
  require_moderate(ref[job.points], "points");
  require_moderate(ref[job.ratios], "ratios");
  const auto jobs = ref[job.jobs];
  const auto state_job = [&](std::size_t k, const exact::Walker& walker) {
    const exact::Field before = walker.field(jobs[2 * k + 1]);
    for (std::size_t p = k * q; p < (k + 1) * q; ++p) {
      const exact::Field after = walker.field(jobs[2 * k + 1], points_of(ref[job.points], p, 1)[0]);
      const exact::Bounded change = exact::change(before, after).bounded();
      const double ratio = ref[job.ratios][p] * std::exp(-change.value);
      const double share = std::expm1(change.allowed + gh::roundings<float>(5 * job.functors()));
      statement.state(p, {ratio, share * std::abs(ratio) + 0x1p-126});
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
      state_job(batch[c], walkers[place]);
    });
  });
}

void expect(const Derivs& job, gh::Reference& ref) {
  Statement statement{job, ref, job.derivs, job.n};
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

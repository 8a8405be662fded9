// A right kernel may decide a borderline move either way, and all later moves depend on it. So the
// reference states a walker only up to its first such move, and the review replays the whole sweep
// along the variant's own decisions.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "plugins/spline/job/expectations.hpp"
#include "plugins/spline/job/sample.hpp"
#include "references/spline/sweep.hpp"

namespace spline {
namespace {

// A review has no random numbers of its own, so it shares this seed with the reference.
std::uint64_t sweep_seed(std::span<const float> uniforms) {
  return std::bit_cast<std::uint32_t>(uniforms[0]);
}

bool contradicts(std::optional<bool> decision, int accepted) {
  return decision && *decision != (accepted == 1);
}

// What every move must satisfy, whether its walker is replayed or not.
void require_consistent(const Sweep& job, const gh::Review& result, std::size_t k) {
  const auto fail = [&](const char* fault) {
    throw std::runtime_error{fmt::format("walker {}, move {}: {}", k / job.n, k % job.n, fault)};
  };
  const int accepted = result[job.accepted][k];
  if (accepted != 0 && accepted != 1) fail("\"accepted\" is neither 0 nor 1");
  const exact::Bounded change{result[job.ratio_grad][4 * k], 0};
  if (contradicts(exact::is_accepted(change, result[job.uniforms][k]), accepted)) {
    fail("the decision does not follow from the variant's own ratio");
  }
  const auto kept = result[accepted == 1 ? job.proposals : job.electrons];
  if (!std::ranges::equal(kept.subspan(3 * k, 3), result[job.moved].subspan(3 * k, 3))) {
    fail("\"moved\" does not follow from the decision");
  }
}

struct Replay {
  std::string fault;
  double bound_used = 0;
  int borderline = 0;
};

Replay replay(const Sweep& job, const gh::Review& result, std::size_t w) {
  exact::Walker walker{job.system, job.body, points_of(result[job.electrons], w * job.n, job.n)};
  const std::vector<Point> proposals = points_of(result[job.proposals], w * job.n, job.n);
  Replay outcome;
  for (int i = 0; i < std::ssize(proposals); ++i) {
    const std::size_t k = w * job.n + i;
    const exact::RatioGrad row = exact::ratio_grad(walker, i, proposals[i]);
    for (int c = 0; c < 4; ++c) {
      const double got = result[job.ratio_grad][4 * k + c];
      const double error = std::abs(got - row[c].value);
      if (error > row[c].allowed) {
        return {fmt::format("walker {}, move {}: ratio_grad[{}] is {}, not within {:.2g} of {}", w,
                            i, c, got, row[c].allowed, row[c].value)};
      }
      if (error > 0) outcome.bound_used = std::max(outcome.bound_used, error / row[c].allowed);
    }
    if (!exact::is_accepted(row[0], result[job.uniforms][k])) ++outcome.borderline;
    if (result[job.accepted][k] == 1) walker.move(i, proposals[i]);
  }
  return outcome;
}

}  // namespace

void expect(const Sweep& job, gh::Reference& ref) {
  require_moderate(ref[job.proposals], "proposals");
  require_moderate(ref[job.uniforms], "uniforms");
  const auto sample =
      declare_sample(job, ref, job.ratio_grad, 2 * job.n, sweep_seed(ref[job.uniforms]));
  ref.sampled(job.ratio_grad);
  ref.sampled(job.accepted);
  ref.sampled(job.moved);
  std::atomic<bool> is_defined = true;
  in_parallel(sample.size(), [&](std::size_t s) {
    const std::size_t first = sample[s] * job.n;
    exact::Walker walker{job.system, job.body, points_of(ref[job.electrons], first, job.n)};
    const std::vector<Point> proposals = points_of(ref[job.proposals], first, job.n);
    for (int i = 0; i < std::ssize(proposals); ++i) {
      const std::size_t k = first + i;
      const exact::RatioGrad row = exact::ratio_grad(walker, i, proposals[i]);
      if (!std::isfinite(row[1].allowed)) is_defined = false;
      for (int c = 0; c < 4; ++c)
        ref.expect(job.ratio_grad, 4 * k + c, row[c].value, row[c].allowed);
      const std::optional<bool> decision = exact::is_accepted(row[0], ref[job.uniforms][k]);
      if (!decision) return;
      ref.expect_bits(job.accepted, k, *decision ? 1 : 0);
      const auto kept = ref[*decision ? job.proposals : job.electrons];
      for (std::size_t c = 3 * k; c < 3 * k + 3; ++c) ref.expect_bits(job.moved, c, kept[c]);
      if (*decision) walker.move(i, proposals[i]);
    }
  });
  require_apart(is_defined);
}

void review_sweep(const Sweep& job, gh::Review& result) {
  for (std::size_t k = 0; k < job.accepted.count; ++k) require_consistent(job, result, k);
  const auto sample = sample_of(job, 2 * job.n, sweep_seed(result[job.uniforms]));
  std::vector<Replay> replays(sample.size());
  in_parallel(sample.size(), [&](std::size_t s) { replays[s] = replay(job, result, sample[s]); });
  Replay all;
  for (const Replay& it : replays) {
    if (!it.fault.empty()) throw std::runtime_error{it.fault};
    all.bound_used = std::max(all.bound_used, it.bound_used);
    all.borderline += it.borderline;
  }
  result.metric("replay_bound_used", all.bound_used);
  result.metric("borderline_moves", all.borderline);
  result.metric("acceptance", static_cast<double>(std::ranges::count(result[job.accepted], 1)) /
                                  static_cast<double>(job.accepted.count));
}

}  // namespace spline

// A correct kernel may accept or reject a borderline move, and all later moves depend on that. The
// generator avoids such moves, but a user's arrays may have them. The reference then gives expected
// values only up to a walker's first borderline move, and the review replays the whole sweep with
// the variant's own decisions.
#include "plugins/spline/check/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "plugins/spline/check/notes.hpp"
#include "plugins/spline/check/sample.hpp"
#include "references/spline/sweep.hpp"

namespace spline {
namespace {

// A review has no random generator, so it and the reference both derive their seed from the inputs.
std::uint64_t sweep_seed(std::span<const float> proposals) {
  return std::bit_cast<std::uint32_t>(proposals[0]);
}

// `buffers` is a gh::Inputs, a gh::Reference or a gh::Review.
template <class Buffers>
exact::Walker moving_walker(const Sweep& op, const Buffers& buffers, std::size_t w) {
  return {op.system, op.body, points_of(buffers[op.electrons], w * op.n, op.n),
          points_of(buffers[op.proposals], w * op.n, op.n)};
}

// Whether this run of the reference must give any output of the walker whose first move is `first`.
bool is_wanted(const Sweep& op, const gh::Reference& ref, std::size_t first) {
  const auto has_any = [&](auto output, std::size_t width) {
    for (std::size_t i = width * first; i < width * (first + op.n); ++i) {
      if (ref.wants(output, i)) return true;
    }
    return false;
  };
  return has_any(op.ratio_grad, 4) || has_any(op.accepted, 1) || has_any(op.moved, 3);
}

bool contradicts(std::optional<bool> decision, int accepted) {
  return decision && *decision != (accepted == 1);
}

// Checks the conditions that every move must satisfy, even in a walker that is not replayed.
void require_consistent(const Sweep& op, const gh::Review& result, std::size_t k) {
  const auto fail = [&](const char* fault) {
    throw std::runtime_error{fmt::format("walker {}, move {}: {}", k / op.n, k % op.n, fault)};
  };
  const int accepted = result[op.accepted][k];
  if (accepted != 0 && accepted != 1) fail("\"accepted\" is neither 0 nor 1");
  const exact::Bounded change{result[op.ratio_grad][4 * k], 0};
  if (contradicts(exact::is_accepted(change, result[op.uniforms][k]), accepted)) {
    fail("the decision does not follow from the variant's own ratio");
  }
  const auto kept = result[accepted == 1 ? op.proposals : op.electrons];
  if (!std::ranges::equal(kept.subspan(3 * k, 3), result[op.moved].subspan(3 * k, 3))) {
    fail("\"moved\" does not follow from the decision");
  }
}

// Returns false if it stopped at a borderline move.
bool expect_walker(const Sweep& op, gh::Reference& ref, std::size_t w, Notes& notes) {
  exact::Walker walker = moving_walker(op, ref, w);
  for (int i = 0; std::cmp_less(i, op.n); ++i) {
    const std::size_t k = w * op.n + i;
    const exact::RatioGrad row = exact::ratio_grad(walker, i, walker.proposal(i));
    require_distinct_positions(std::isfinite(row[1].worst));
    notes.record(row[1].value);
    for (int c = 0; c < 4; ++c) expect_bounded(ref, op.ratio_grad, 4 * k + c, row[c]);
    const std::optional<bool> decision = exact::is_accepted(row[0], ref[op.uniforms][k]);
    if (!decision) return false;
    ref.expect_bits(op.accepted, k, *decision ? 1 : 0);
    const auto kept = ref[*decision ? op.proposals : op.electrons];
    for (std::size_t c = 3 * k; c < 3 * k + 3; ++c) ref.expect_bits(op.moved, c, kept[c]);
    if (*decision) walker.accept(i);
  }
  return true;
}

struct Replay {
  std::string fault;
  double bound_used = 0;
  int borderline = 0;
};

Replay replay(const Sweep& op, const gh::Review& result, std::size_t w) {
  exact::Walker walker = moving_walker(op, result, w);
  Replay outcome;
  for (int i = 0; std::cmp_less(i, op.n); ++i) {
    const std::size_t k = w * op.n + i;
    const exact::RatioGrad row = exact::ratio_grad(walker, i, walker.proposal(i));
    for (int c = 0; c < 4; ++c) {
      const double got = result[op.ratio_grad][4 * k + c];
      const double error = std::abs(got - row[c].value);
      if (error > row[c].worst) {
        return {fmt::format("walker {}, move {}: ratio_grad[{}] is {}, not within {:.2g} of {}", w,
                            i, c, got, row[c].worst, row[c].value)};
      }
      if (error > 0) outcome.bound_used = std::max(outcome.bound_used, error / row[c].worst);
    }
    if (!exact::is_accepted(row[0], result[op.uniforms][k])) ++outcome.borderline;
    if (result[op.accepted][k] == 1) walker.accept(i);
  }
  return outcome;
}

}  // namespace

// Halving a borderline move's uniform makes it a clear acceptance.
void avoid_borderline_moves(const Sweep& op, gh::Inputs& in) {
  const auto sample = sample_of(op, sweep_seed(in[op.proposals]));
  in_parallel(sample.size(), [&](std::size_t s) {
    exact::Walker walker = moving_walker(op, in, sample[s]);
    for (int i = 0; std::cmp_less(i, op.n); ++i) {
      float& uniform = in[op.uniforms][sample[s] * op.n + i];
      const std::optional<bool> decision = exact::is_accepted(walker.proposed_change(i), uniform);
      if (!decision) uniform /= 2;
      if (decision.value_or(true)) walker.accept(i);
    }
  });
}

void expect(const Sweep& op, gh::Reference& ref) {
  require_in_range(ref[op.proposals], "proposals");
  require_in_range(ref[op.uniforms], "uniforms");
  const auto sample = declare_sample(op, ref, op.ratio_grad, sweep_seed(ref[op.proposals]));
  std::atomic<bool> is_whole = sample.size() == op.walkers;
  Notes notes{op.system.notes};
  in_parallel(sample.size(), [&](std::size_t s) {
    if (!is_wanted(op, ref, sample[s] * op.n)) return;
    if (!expect_walker(op, ref, sample[s], notes)) is_whole = false;
  });
  notes.write(ref);
  if (is_whole) return;
  ref.sampled(op.ratio_grad);
  ref.sampled(op.accepted);
  ref.sampled(op.moved);
}

void review_sweep(const Sweep& op, gh::Review& result) {
  for (std::size_t k = 0; k < op.accepted.count; ++k) require_consistent(op, result, k);
  const auto sample = sample_of(op, sweep_seed(result[op.proposals]));
  std::vector<Replay> replays(sample.size());
  in_parallel(sample.size(), [&](std::size_t s) { replays[s] = replay(op, result, sample[s]); });
  Replay all;
  for (const Replay& outcome : replays) {
    if (!outcome.fault.empty()) throw std::runtime_error{outcome.fault};
    all.bound_used = std::max(all.bound_used, outcome.bound_used);
    all.borderline += outcome.borderline;
  }
  result.metric("replay_bound_used", all.bound_used);
  result.metric("borderline_moves", all.borderline);
  result.metric("acceptance", static_cast<double>(std::ranges::count(result[op.accepted], 1)) /
                                  static_cast<double>(op.accepted.count));
}

}  // namespace spline

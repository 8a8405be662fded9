// The spline plugin's operations, with variants that make one small mistake each.
#include "gpuharness/plugin.hpp"
#include "plugins/spline/check/expectations.hpp"
#include "plugins/spline/check/sweep.hpp"
#include "plugins/spline/operation/inputs.hpp"
#include "tests/plugins/spline/rounded_terms.hpp"

namespace spline {
namespace {

enum class PairFault : unsigned char { none, lost_pair, wrong_spin, missed_image, unwrapped };

void faulty_grad_lapl(const GradLapl& op, gh::Launch& on, PairFault fault) {
  const host::Model model{op};
  const auto spin = [&](std::size_t i) { return std::cmp_less(i, op.system.up) ? 0 : 1; };
  for (std::size_t w = 0; w < op.walkers; ++w) {
    std::vector<Vec> x = host::Walker{op, model, on[op.electrons], w}.placed;
    for (std::size_t i = 0; i < op.n && fault == PairFault::unwrapped; ++i) {
      x[i] = model.brick.to_brick_axes(load(on[op.electrons], w * op.n + i));
    }
    for (std::size_t i = 0; i < op.n; ++i) {
      Field field;
      for (std::size_t j = 0; j < op.n; ++j) {
        const Vec d = x[i] - x[j];
        const Pair pair{
            fault == PairFault::missed_image ? model.brick.wrapped(d) : model.brick.nearest(d),
            i != j};
        const int functor = spin(i) + spin(j);
        const Knots& knots =
            model.tables.knots[fault == PairFault::wrong_spin ? functor % 2 : functor];
        // The pair that is lost is a weak one, near the cutoff.
        if (const float share = pair.r * knots.per_cutoff;
            fault == PairFault::lost_pair && share > 0.9f && share < 0.95f) {
          fault = PairFault::none;
          continue;
        }
        field.add(knots, model.tables.cubics.data(), pair);
      }
      float* const row = on[op.grad_lapl] + 4 * (w * op.n + i);
      store(row, -1 * model.brick.from_brick_axes(field.gradient));
      row[3] = -field.laplacian;
    }
  }
}

// `bias` is added to each change of U. The last move's decision may be reversed, and the walker
// may fail to see one of its accepted moves.
struct SweepFault {
  float bias = 0;
  bool reverses = false;
  bool forgets = false;
};

template <class Narrow = float>
void faulty_sweep(const Sweep& op, gh::Launch& on, SweepFault fault) {
  const host::Model model{op};
  for (std::size_t w = 0; w < op.walkers; ++w) {
    host::Walker walker{op, model, on[op.electrons], w};
    for (std::size_t i = 0; i < op.n; ++i) {
      const std::size_t k = w * op.n + i;
      const Vec to = model.brick.place(load(on[op.proposals], k));
      std::array<float, 4> row = RoundedTerms<Narrow>::ratio_grad(model, walker, i, to);
      row[0] += fault.bias;
      const bool accepts =
          metropolis_accepts(row[0], on[op.uniforms][k]) != (fault.reverses && i + 1 == op.n);
      if (accepts && (!fault.forgets || i != 5)) walker.placed[i] = to;
      std::ranges::copy(row, on[op.ratio_grad] + 4 * k);
      on[op.accepted][k] = accepts ? 1 : 0;
      store(on[op.moved] + 3 * k, load(on[accepts ? op.proposals : op.electrons], k));
    }
  }
}

template <class Op, class... Arguments>
gh::Operation<Op> add(gh::Plugin& plugin, const std::string& name, Arguments... arguments) {
  auto operation = plugin.operation<Op>(
      name.c_str(), [](const Op& op, gh::Reference& ref) { expect(op, ref); }, arguments...);
  operation.inputs([](const Op& op, gh::Inputs& in) { generate(op, in); });
  return operation;
}

template <class Op>
void add_rounded_terms(gh::Operation<Op> operation) {
  const auto with = []<class Narrow>(Narrow) {
    return [](const Op& op, gh::Launch& on) {
      if constexpr (std::is_same_v<Op, Sweep>) {
        faulty_sweep<Narrow>(op, on, {});
      } else {
        RoundedTerms<Narrow>::run(op, on);
      }
    };
  };
  operation.host("float", with(float{}))
      .host("half", with(gh::Half{}))
      .host("bfloat16", with(gh::BFloat16{}));
}

}  // namespace
}  // namespace spline

GPUHARNESS_PLUGIN(plugin, "spline_faults") {
  using namespace spline;
  const auto pairs = [](PairFault fault) {
    return [=](const GradLapl& op, gh::Launch& on) { faulty_grad_lapl(op, on, fault); };
  };
  const auto sweeps = [](SweepFault fault) {
    return [=](const Sweep& op, gh::Launch& on) { faulty_sweep(op, on, fault); };
  };
  add<GradLapl>(plugin, "grad_lapl", Body::two)
      .host("right", pairs(PairFault::none))
      .host("lost_pair", pairs(PairFault::lost_pair))
      .host("wrong_spin", pairs(PairFault::wrong_spin))
      .host("missed_image", pairs(PairFault::missed_image))
      .host("unwrapped", pairs(PairFault::unwrapped));
  auto sweep = add<Sweep>(plugin, "sweep");
  sweep.review(review_sweep)
      .host("eager", sweeps({.bias = -2e-6f}))
      .host("shy", sweeps({.bias = 2e-6f}))
      .host("reverses", sweeps({.reverses = true}))
      .host("forgets", sweeps({.forgets = true}));

  add_rounded_terms(sweep);
  add_rounded_terms(add<EvalVgl>(plugin, "eval_vgl"));
  for (const Body body : {Body::two, Body::one}) {
    const std::string prefix = body == Body::two ? "two_body_" : "one_body_";
    add_rounded_terms(add<Sum>(plugin, prefix + "sum", body));
    add_rounded_terms(add<Move>(plugin, prefix + "ratio", body, MoveOutputs{true, false}, "ratio"));
    add_rounded_terms(add<Move>(plugin, prefix + "grad", body, MoveOutputs{false, true}, "grad"));
    add_rounded_terms(add<GradLapl>(plugin, prefix + "grad_lapl", body));
    add_rounded_terms(add<NlRatio>(plugin, prefix + "nl_ratio", body));
    add_rounded_terms(add<Derivs>(plugin, prefix + "derivs", body));
  }
}

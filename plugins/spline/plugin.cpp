#include "gpuharness/plugin.hpp"

#include "plugins/spline/check/expectations.hpp"
#include "plugins/spline/check/sweep.hpp"
#include "plugins/spline/operation/inputs.hpp"
#include "plugins/spline/variants.hpp"

namespace spline {
namespace {

template <class Op>
using SetUp = gh::Launcher (*)(const Op&, gh::Setup&);

struct Entry {
  std::string name;
  const char* summary;
  std::vector<gh::Knob> knobs = {};  // NOLINT(readability-redundant-member-init): may be left out
};

template <class Op, class... Arguments>
gh::Operation<Op> add(gh::Plugin& plugin, const Entry& entry, Arguments... arguments) {
  auto operation = plugin.operation<Op>(
      entry.name.c_str(), [](const Op& op, gh::Reference& ref) { expect(op, ref); }, arguments...);
  // The original sweep queues several launches for each electron.
  operation.summary(entry.summary)
      .inputs([](const Op& op, gh::Inputs& in) { generate(op, in); })
      .cuda("original", GH_IF_CUDA(SetUp<Op>{original::set_up}),
            {.synchronises = std::is_same_v<Op, Sweep>, .baseline = true})
      .cuda("tuned", GH_IF_CUDA(SetUp<Op>{tuned::set_up}), {.knobs = entry.knobs})
      .host("host", SetUp<Op>{host::set_up});
  return operation;
}

void add_factor(gh::Plugin& plugin, const std::string& prefix, Body body) {
  const gh::Knob batch{"batch", 0, {0, 64}, "searches that a warp does in turn; 0 is automatic"};
  const gh::Knob symmetric{"symmetric", 1, {0, 1}, "1 visits a pair once, and adds atomically"};
  const gh::Knob masks{
      "masks", 1, {0, 2}, "bit masks of the pairs in range: 0 never, 1 where they pay, 2 always"};
  const gh::Knob warps{"warps", 0, {0, 16}, "warps for each walker; 0 is automatic"};
  const auto two_body = [&](const std::vector<gh::Knob>& knobs) {
    return body == Body::two ? knobs : std::vector<gh::Knob>{};
  };
  add<Sum>(plugin, {prefix + "sum", "U of each walker", two_body({batch})}, body);
  add<Move>(plugin, {prefix + "ratio", "the change of U when one electron moves", {warps}}, body,
            MoveOutputs{.change = true, .gradient = false}, "ratio");
  add<Move>(plugin, {prefix + "ratio_grad", "the change of U, and its new gradient", {warps}}, body,
            MoveOutputs{.change = true, .gradient = true}, "ratio_grad");
  add<Move>(plugin, {prefix + "grad", "one electron's gradient of U", {warps}}, body,
            MoveOutputs{.change = false, .gradient = true}, "grad");
  add<GradLapl>(plugin,
                {prefix + "grad_lapl", "every electron's gradient and Laplacian of log psi",
                 two_body({batch, symmetric, masks})},
                body);
  add<NlRatio>(
      plugin,
      {prefix + "nl_ratio", "ratios at a pseudopotential's quadrature points", two_body({batch})},
      body);
  add<Derivs>(plugin,
              {prefix + "derivs", "derivatives of log psi and the kinetic energy by coefficient",
               two_body({batch})},
              body);
}

}  // namespace
}  // namespace spline

GPUHARNESS_PLUGIN(plugin, "spline") {
  using namespace spline;
  add<EvalVgl>(plugin, {"eval_vgl", "one functor and its first two derivatives at many radii"});
  add_factor(plugin, "two_body_", Body::two);
  add_factor(plugin, "one_body_", Body::one);
  add<Update>(plugin, {"update", "moves one electron in the walkers that accept"});
  add<Sweep>(plugin, {"sweep",
                      "one Metropolis move for every electron",
                      {{"warps", 0, {0, 32}, "warps for each walker; 0 is automatic"},
                       {"bins_from", 2048, {0, 1 << 21}, "the fewest electrons for a binned sweep"},
                       {"sift", 1, {0, 1}, "1 range-tests partners before evaluating them"}}})
      .review(review_sweep);
}

#include "gpuharness/plugin.hpp"

#include "plugins/hmc/check/expectations.hpp"
#include "plugins/hmc/operation/inputs.hpp"
#include "plugins/hmc/variants.hpp"

namespace hmc {
namespace {

enum class Synchronises : bool { no, yes };

// Registers the variants that every operation has. `original` synchronises in the operations that
// do part of their work on the host.
template <class Op>
gh::Operation<Op> add(gh::Plugin& plugin, const char* name, const char* summary,
                      Synchronises original) {
  auto operation =
      plugin.operation<Op>(name, [](const Op& op, gh::Reference& ref) { expect(op, ref); });
  operation.summary(summary)
      .inputs([](const Op& op, gh::Inputs& in) { generate(op, in); })
      .cuda("original", GH_IF_CUDA(set_up_original<Op>),
            {.synchronises = original == Synchronises::yes, .baseline = true})
      .host("host", set_up_host<Op>);
  return operation;
}

// A trajectory or a chain may queue more launches than the driver holds.
template <class Op>
constexpr bool is_long = std::is_same_v<Op, Trajectory> || std::is_same_v<Op, Chain>;

// The other operations need no transform, so their `cufft` variant runs only our own kernels.
template <class Op>
constexpr bool calls_cufft = std::is_same_v<Op, Fields> || std::is_base_of_v<Posterior, Op>;

template <class Op>
gh::Operation<Op> add_with_cufft(gh::Plugin& plugin, const char* name, const char* summary,
                                 Synchronises original = Synchronises::yes) {
  return add<Op>(plugin, name, summary, original)
      .cuda("cufft", GH_IF_CUDA(set_up_cufft<Op>),
            {.vendor = calls_cufft<Op>, .synchronises = is_long<Op>});
}

template <class Op>
gh::Operation<Op> add_with_tuned(gh::Plugin& plugin, const char* name, const char* summary) {
  return add_with_cufft<Op>(plugin, name, summary)
      .cuda("tuned", GH_IF_CUDA(set_up_tuned<Op>), {.synchronises = is_long<Op>});
}

}  // namespace
}  // namespace hmc

GPUHARNESS_PLUGIN(plugin, "hmc") {
  using namespace hmc;
  add_with_cufft<Eigenvalues>(plugin, "eigenvalues", "the roots of the correlation's eigenvalues");
  add_with_cufft<Fields>(plugin, "fields", "the unit-variance fields, and their slopes in rho");
  add_with_cufft<LogPosterior>(plugin, "log_posterior", "the log posterior, given alpha");
  add_with_tuned<Gradient>(plugin, "gradient", "the gradient of the log posterior");
  add<Update>(plugin, "update", "y += t x, as in a kick or a drift", Synchronises::no)
      .cuda("cublas", GH_IF_CUDA(set_up_cublas_update), {.vendor = true});
  add<Kinetic>(plugin, "kinetic", "the sum of the squared momenta of gamma", Synchronises::yes)
      .cuda("cublas", GH_IF_CUDA(set_up_cublas_kinetic), {.vendor = true});
  add_with_tuned<Trajectory>(plugin, "trajectory", "leapfrog steps from given momenta");
  add_with_cufft<RandomEffects>(plugin, "random_effects",
                                "the expected counts and the Gibbs rates");
  add_with_cufft<Accumulate>(plugin, "accumulate", "adds a sample to the maps' sums",
                             Synchronises::no);
  add_with_tuned<Chain>(plugin, "chain", "the whole sampler").review(review);
}

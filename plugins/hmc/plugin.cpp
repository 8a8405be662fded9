#include "gpuharness/plugin.hpp"

#include "plugins/hmc/device/host.hpp"
#include "plugins/hmc/judge/judge.hpp"
#include "plugins/hmc/problem/inputs.hpp"
#include "plugins/hmc/spectral/set_up.hpp"
#include "plugins/hmc/variants.hpp"

namespace hmc {
namespace {

enum class Waits : bool { no, yes };

// Registers the variants that every operation has. `original` waits where it works on the host.
template <class Op>
gh::Operation<Op> add(gh::Plugin& plugin, const char* name, const char* summary, Waits original) {
  auto operation =
      plugin.operation<Op>(name, [](const Op& op, gh::Reference& ref) { state(op, ref); });
  operation.summary(summary)
      .inputs([](const Op& op, gh::Inputs& in) { generate(op, in); })
      .cuda("original", GH_IF_CUDA(set_up_original<Op>), {.synchronises = original == Waits::yes})
      .host("host",
            [](const Op& op, gh::Setup& setup) { return spectral::set_up<HostDevice>(op, setup); });
  return operation;
}

// A trajectory or a chain may queue more launches than the driver holds.
template <class Op>
constexpr bool is_long = std::is_same_v<Op, Trajectory> || std::is_same_v<Op, Chain>;

template <class Op>
gh::Operation<Op> add_with_cufft(gh::Plugin& plugin, const char* name, const char* summary,
                                 Waits original = Waits::yes) {
  return add<Op>(plugin, name, summary, original)
      .cuda("cufft", GH_IF_CUDA(set_up_cufft<Op>), {.vendor = true, .synchronises = is_long<Op>});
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
  add<Update>(plugin, "update", "y += t x, as in a kick or a drift", Waits::no)
      .cuda("cublas", GH_IF_CUDA(set_up_cublas_update), {.vendor = true});
  add<Kinetic>(plugin, "kinetic", "the sum of the squared momenta of gamma", Waits::yes)
      .cuda("cublas", GH_IF_CUDA(set_up_cublas_kinetic), {.vendor = true});
  add_with_tuned<Trajectory>(plugin, "trajectory", "leapfrog steps from given momenta");
  add_with_cufft<RandomEffects>(plugin, "random_effects",
                                "the expected counts and the Gibbs rates");
  add_with_cufft<Accumulate>(plugin, "accumulate", "adds a sample to the maps' sums", Waits::no);
  add_with_tuned<Chain>(plugin, "chain", "the whole sampler").review(review);
}

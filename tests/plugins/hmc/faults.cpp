// The hmc operations with host variants that each make one small mistake.
#include "gpuharness/plugin.hpp"
#include "plugins/hmc/depths.hpp"
#include "plugins/hmc/device/host.hpp"
#include "plugins/hmc/judge/judge.hpp"
#include "plugins/hmc/problem/inputs.hpp"
#include "plugins/hmc/spectral/set_up.hpp"

namespace hmc {
namespace {

// Loses the sum that the gradient in rho is made from.
struct WithoutRhoTerm : HostDevice {
  using HostDevice::HostDevice;

  template <unsigned width, class Job>
  void sum(const char* name, const Totals<width>& totals, const Job& job) const {
    HostDevice::sum(name, totals, job);
    if constexpr (std::is_base_of_v<ForceSpectra, Job>) {
      for (unsigned row = 0; row < totals.rows; ++row) totals.values[2 * row + 1] = 0;
    }
  }

  template <class Side, class Main>
  void together(const Side& side, const Main& main) const {
    side(*this);
    main(*this);
  }
};

void drop_focus(Design& design) { design.foci.pop_back(); }

// Its foci stay, so that only its intensity is lost.
void drop_study(Design& design) { --design.sizes.studies; }

gh::Launcher with_widest_allowance(const Setting& op, gh::Setup& setup, gh::Launcher launcher) {
  setup.depth(float_spectrum_depth(op.sizes));
  return launcher;
}

template <class Op>
gh::Operation<Op> add_faulty(gh::Plugin& plugin, const char* name) {
  const auto with = [](void (*mistake)(Design&)) {
    return [=](const Op& op, gh::Setup& setup) {
      Design design{op, setup};
      mistake(design);
      return with_widest_allowance(op, setup, spectral::set_up<HostDevice>(op, design, setup));
    };
  };
  return plugin.operation<Op>(name, [](const Op& op, gh::Reference& ref) { state(op, ref); })
      .inputs([](const Op& op, gh::Inputs& in) { generate(op, in); })
      .host("right", with([](Design&) {}))
      .host("drops_a_focus", with(drop_focus))
      .host("drops_a_study", with(drop_study));
}

template <class Op>
gh::Launcher drop_rho_term(const Op& op, gh::Setup& setup) {
  return with_widest_allowance(op, setup, spectral::set_up<WithoutRhoTerm>(op, setup));
}

}  // namespace
}  // namespace hmc

GPUHARNESS_PLUGIN(plugin, "hmc_faults") {
  using namespace hmc;
  add_faulty<LogPosterior>(plugin, "log_posterior");
  add_faulty<Gradient>(plugin, "gradient").host("drops_the_rho_term", drop_rho_term<Gradient>);
  add_faulty<Trajectory>(plugin, "trajectory")
      .host("drops_the_rho_term", drop_rho_term<Trajectory>);
}

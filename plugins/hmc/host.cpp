// The method of the `cufft` variant on the CPU's cores.
#include "plugins/hmc/common/device/host.hpp"
#include "plugins/hmc/common/spectral/set_up.hpp"
#include "plugins/hmc/variants.hpp"

namespace hmc {

template <class Op>
gh::Launcher set_up_host(const Op& op, gh::Setup& setup) {
  return spectral::set_up<HostDevice>(op, setup);
}

template gh::Launcher set_up_host(const Eigenvalues&, gh::Setup&);
template gh::Launcher set_up_host(const Fields&, gh::Setup&);
template gh::Launcher set_up_host(const LogPosterior&, gh::Setup&);
template gh::Launcher set_up_host(const Gradient&, gh::Setup&);
template gh::Launcher set_up_host(const Update&, gh::Setup&);
template gh::Launcher set_up_host(const Kinetic&, gh::Setup&);
template gh::Launcher set_up_host(const Trajectory&, gh::Setup&);
template gh::Launcher set_up_host(const RandomEffects&, gh::Setup&);
template gh::Launcher set_up_host(const Accumulate&, gh::Setup&);
template gh::Launcher set_up_host(const Chain&, gh::Setup&);

}  // namespace hmc

// The `tuned` variant, on pruned and fused transforms. They are fastest on a grid that is compiled
// in. On other grids, their lengths are arguments.
#include "plugins/hmc/common/spectral/set_up.hpp"
#include "plugins/hmc/tuned/general/transforms.cuh"
#include "plugins/hmc/tuned/posterior.cuh"
#include "plugins/hmc/tuned/transforms.cuh"
#include "plugins/hmc/variants.hpp"

namespace hmc {
namespace {

using pruned::CompiledPasses;
using pruned::Line;
using PublishedShape = pruned::Shape<Line<12, 12>, Line<12, 16>, Line<12, 12>>;
using SmallShape = pruned::Shape<Line<4, 3>, Line<2, 16>, Line<3, 4>>;  // for tests and sanitizers

template <class Passes, class Op>
gh::Launcher set_up_pruned(const Op& op, const gh::Setup& setup) {
  return spectral::set_up<CudaDevice, pruned::PrunedPosterior<Passes>>(op, Design{op, setup},
                                                                       setup);
}

}  // namespace

template <class Op>
gh::Launcher set_up_tuned(const Op& op, gh::Setup& setup) {
  if (op.sizes.grid == PublishedShape::grid())
    return set_up_pruned<CompiledPasses<PublishedShape>>(op, setup);
  if (op.sizes.grid == SmallShape::grid())
    return set_up_pruned<CompiledPasses<SmallShape>>(op, setup);
  if (pruned::general::supports(op.sizes.grid))
    return set_up_pruned<pruned::general::Passes>(op, setup);
  return [launch = set_up_cufft(op, setup)](gh::Launch& on) {
    const auto stage = on.stage("falls_back_to_cufft");
    launch(on);
  };
}

template gh::Launcher set_up_tuned(const Gradient&, gh::Setup&);
template gh::Launcher set_up_tuned(const Trajectory&, gh::Setup&);
template gh::Launcher set_up_tuned(const Chain&, gh::Setup&);

}  // namespace hmc

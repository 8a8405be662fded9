// The `cufft` and `cublas` variants.
#include "plugins/hmc/common/device/cuda.cuh"
#include "plugins/hmc/common/spectral/set_up.hpp"
#include "plugins/hmc/variants.hpp"

namespace hmc {

template <class Op>
gh::Launcher set_up_cufft(const Op& op, gh::Setup& setup) {
  return spectral::set_up<CudaDevice>(op, setup);
}

template gh::Launcher set_up_cufft(const Eigenvalues&, gh::Setup&);
template gh::Launcher set_up_cufft(const Fields&, gh::Setup&);
template gh::Launcher set_up_cufft(const LogPosterior&, gh::Setup&);
template gh::Launcher set_up_cufft(const Gradient&, gh::Setup&);
template gh::Launcher set_up_cufft(const Trajectory&, gh::Setup&);
template gh::Launcher set_up_cufft(const RandomEffects&, gh::Setup&);
template gh::Launcher set_up_cufft(const Accumulate&, gh::Setup&);
template gh::Launcher set_up_cufft(const Chain&, gh::Setup&);

gh::Launcher set_up_cublas_update(const Update& op, gh::Setup& setup) {
  return [&op, blas = Blas{setup}](gh::Launch& on) {
    const auto stage = on.stage("saxpy");
    blas.axpy(op.sizes.stack(), op.time, on[op.x], on[op.y]);
  };
}

struct Widen {
  const float* from;
  double* to;

  __device__ void operator()(unsigned i) const { to[i] = from[i]; }
};

gh::Launcher set_up_cublas_kinetic(const Kinetic& op, gh::Setup& setup) {
  return [&op, blas = Blas{setup}, sum = setup.scratch<float>(1)](gh::Launch& on) {
    const CudaDevice device{on};
    device.stage("sdot",
                 [&] { blas.dot(op.sizes.stack(), on[op.momentum], on[op.momentum], sum); });
    device.each("widen", 1, Widen{sum, on[op.sum]});
  };
}

}  // namespace hmc

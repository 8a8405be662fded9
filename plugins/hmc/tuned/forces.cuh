// What the last pass of a step does to each frequency, on any layout of the spectra.
#pragma once

#include "plugins/hmc/common/device/cuda.cuh"
#include "plugins/hmc/common/spectral/spectrum_functors.hpp"
#include "plugins/hmc/tuned/butterflies.cuh"

namespace hmc::pruned {

struct Forces {
  const float* sigma;
  const Root* roots;
  Complex* gamma;
  Totals<2> overlaps;  // has one partial sum per tile
};

// Sums a thread's overlaps for the gradients in sigma and rho. With `kicks` it also kicks and
// drifts. Otherwise it replaces gamma with the likelihood's gradient.
template <bool kicks>
class WaveUpdate {
 public:
  __device__ WaveUpdate(float sigma, const Kick& kick)
      : sigma_{sigma}, epsilon_{kicks ? *kick.epsilon : 0}, fractions_{kick.fractions} {}

  __device__ void operator()(Root root, Complex residual, Complex& q, Complex& p) {
    const float overlap = residual.re * q.re + residual.im * q.im;
    with_root_ += root.value * overlap;
    with_slope_ += root.slope * overlap;
    const Complex force = sigma_ * root.value * residual;
    p = p + fractions_.kick * epsilon_ * (force - q);
    q = kicks ? q + fractions_.drift * epsilon_ * p : force;
  }

  __device__ bool changes_gamma() const { return !kicks || fractions_.drift != 0; }

  // The whole block must call it, in a grid of tiles by fields.
  template <unsigned threads>
  __device__ void write_overlaps(const Forces& forces, float weight, unsigned field,
                                 unsigned tile) const {
    const double total =
        block_sum<2, threads>({weight * with_root_, double{sigma_} * (weight * with_slope_)});
    const unsigned row = kicks ? blockIdx.y : field;
    if (threadIdx.x < 2)
      forces.overlaps.partials[(2 * row + threadIdx.x) * gridDim.x + tile] = total;
  }

 private:
  float sigma_;
  float epsilon_;
  StepFractions fractions_;
  float with_root_ = 0;
  float with_slope_ = 0;
};

}  // namespace hmc::pruned

// The published computation of the fields. Every evaluation rebuilds the correlation and transforms
// it in float32. That takes five complex transforms per field.
#pragma once

#include <algorithm>

#include "plugins/hmc/check/depths.hpp"
#include "plugins/hmc/original/queue.cuh"

namespace hmc::original {

class Covariance {
 public:
  Covariance(const Sizes& sizes, const gh::Setup& setup)
      : small{setup.scratch<Complex>(sizes.stack())},
        big{setup.scratch<Complex>(2 * sizes.stack())},
        sizes_{sizes},
        scale_{static_cast<float>(1 / std::sqrt(sizes.sites()))},
        distance_{Queue::upload(setup, distances(sizes))},
        roots_{setup.scratch<float>(sizes.stack())},
        small_plan_{setup, FftPlan::Kind::complex, sizes.grid, sizes.fields},
        big_plan_{setup, FftPlan::Kind::complex, sizes.grid, 2 * sizes.fields} {
    setup.depth(float_spectrum_depth(sizes));
  }

  // Leaves the eigenvalues' roots in `big`. If gamma is given, leaves its transform in `small`.
  void find_roots(const Queue& queue, const float* rho, const float* gamma = nullptr) const {
    const unsigned count = sizes_.stack();
    queue.run("FindBaseBig", kernels::FindBaseBig, covering(count), sizes_, distance_, rho, big);
    if (gamma != nullptr)
      queue.run("LoadVec", kernels::LoadVec, covering(count), count, gamma, small);
    queue.wait();
    queue.stage("c2c", [&] { big_plan_.forward(queue.stream(), big); });
    queue.wait();
    if (gamma != nullptr) queue.stage("c2c", [&] { small_plan_.inverse(queue.stream(), small); });
    queue.run("DragEigenBig", kernels::DragEigenBig, covering(count), count, big, roots_);
    queue.wait();
  }

  // The roots are real and even, so an inverse transform may come before a forward one.
  void make_fields(const Queue& queue, const float* rho, const float* gamma, float* field,
                   float* slope) const {
    const unsigned count = sizes_.stack();
    find_roots(queue, rho, gamma);
    queue.run("LoadAddVec", kernels::LoadAddVec, covering(count), count, scale_, small, big);
    queue.wait();
    queue.stage("c2c", [&] { big_plan_.forward(queue.stream(), big); });
    queue.wait();
    queue.run("DragRealBig", kernels::DragRealBig, covering(count), count, scale_, big, field,
              slope);
    queue.wait();
  }

  // Expects sigma R in `small`. Takes two more transforms per field.
  void gamma_gradient(const Queue& queue, const float* gamma, float* gradient) const {
    const unsigned count = sizes_.stack();
    queue.stage("c2c", [&] { small_plan_.inverse(queue.stream(), small); });
    queue.wait();
    queue.run("LoadAddVecSecond", kernels::LoadAddVecSecond, covering(count), count, scale_, roots_,
              small);
    queue.wait();
    queue.stage("c2c", [&] { small_plan_.forward(queue.stream(), small); });
    queue.wait();
    queue.run("DragRealGrad", kernels::DragRealGrad, covering(count), count, scale_, small, gamma,
              gradient);
    queue.wait();
  }

  Complex* small;
  Complex* big;

 private:
  static std::vector<float> distances(const Sizes& sizes) {
    const Extents grid = sizes.grid;
    std::vector<float> table(sizes.sites());
    for (unsigned site = 0; site < sizes.sites(); ++site) {
      const Voxel at = grid.voxel(site);
      const double x = std::min(at.x, grid.x - at.x);
      const double y = std::min(at.y, grid.y - at.y);
      const double z = std::min(at.z, grid.z - at.z);
      table[site] = static_cast<float>(sizes.spacing * std::sqrt(x * x + y * y + z * z));
    }
    return table;
  }

  Sizes sizes_;
  float scale_;
  const float* distance_;
  float* roots_;
  FftPlan small_plan_;
  FftPlan big_plan_;
};

}  // namespace hmc::original

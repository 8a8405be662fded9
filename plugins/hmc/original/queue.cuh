// The published launch shapes, synchronisations and blocking copies.
#pragma once

#include <numeric>

#include "plugins/hmc/common/device/cuda.cuh"
#include "plugins/hmc/original/state_kernels.cuh"
#include "plugins/hmc/original/study_kernels.cuh"

namespace hmc::original {

struct Shape {
  unsigned blocks;
  unsigned threads;
};

inline constexpr Shape summing{sum_blocks, block_threads};
inline constexpr Shape by_study{1, study_threads};

inline Shape covering(unsigned count) {
  return count < block_threads ? Shape{1, count}
                               : Shape{gh::blocks(count, block_threads), block_threads};
}

class Queue : public CudaDevice {
 public:
  using CudaDevice::CudaDevice;

  template <class... Parameters, class... Arguments>
  void run(const char* name, void (*kernel)(Parameters...), Shape shape,
           Arguments... arguments) const {
    stage(name, [&] { kernel<<<shape.blocks, shape.threads, 0, stream()>>>(arguments...); });
  }

  void wait() const { gh::check(cudaStreamSynchronize(stream())); }

  template <class T>
  std::vector<T> fetch(const T* from, std::size_t count) const {
    std::vector<T> values(count);
    copy(values.data(), from, count);
    wait();
    return values;
  }

  template <class T>
  void send(T* to, const T* from, std::size_t count) const {
    copy(to, from, count);
    wait();
  }

  // Copies the partial sums of `count` totals to the host, and adds them up.
  std::vector<double> totals(const double* partials, unsigned count) const {
    const std::vector<double> parts = fetch(partials, count * sum_blocks);
    std::vector<double> sums(count);
    for (std::size_t i = 0; i < parts.size(); ++i) sums[i / sum_blocks] += parts[i];
    return sums;
  }

  double sum_of_squares(const float* values, unsigned count, double* partials) const {
    run("KineticFirst", kernels::KineticFirst, summing, count, values, partials);
    return totals(partials, 1)[0];
  }

  void replace(float* to, const float* from, unsigned count) const {
    run("Replace", kernels::Replace, covering(count), count, from, to);
  }

  void replace(const Point<float*>& to, const Point<const float*>& from, const Sizes& sizes) const {
    replace(to.gamma, from.gamma, sizes.stack());
    replace(to.beta, from.beta, sizes.covariates);
    replace(to.sigma, from.sigma, sizes.fields);
    replace(to.rho, from.rho, sizes.fields);
  }

  void add_to_maps(const AddToMaps& add) const {
    run(add.differences ? "saveGPsDiff" : "saveGPs",
        add.differences ? kernels::saveGPsDiff : kernels::saveGPs, covering(add.sizes.sites()),
        add);
  }
};

inline Point<const float*> to_read(const Point<float*>& point) {
  return {point.gamma, point.beta, point.sigma, point.rho};
}

// The point's beta, sigma and rho are contiguous.
inline Point<float*> scratch_point(const Sizes& sizes, const gh::Setup& setup) {
  auto* const scalars = setup.scratch<float>(sizes.scalars());
  return {setup.scratch<float>(sizes.stack()), scalars, scalars + sizes.first_sigma(),
          scalars + sizes.first_rho()};
}

}  // namespace hmc::original

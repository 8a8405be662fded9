// cuFFT and cuBLAS. Each is opened by the first set-up that needs it, so the plugin loads quickly,
// and also loads on a machine without them. On such a machine the set-up throws gh::Unsupported.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "plugins/hmc/common/device/totals.hpp"
#include "plugins/hmc/operation/sizes.hpp"

struct cublasContext;

namespace hmc {

// A batch of 3-D transforms. Its work area is the case's scratch.
class FftPlan {
 public:
  enum class Kind : std::uint8_t { complex, from_real, to_real };

  FftPlan(const gh::Setup& setup, Kind kind, Extents grid, unsigned batch);

  void forward(cudaStream_t stream, Complex* in_place) const;
  void inverse(cudaStream_t stream, Complex* in_place) const;
  void forward(cudaStream_t stream, const float* from, Complex* to) const;
  void inverse(cudaStream_t stream, Complex* from, float* to) const;

 private:
  [[nodiscard]] int on(cudaStream_t stream) const;

  int handle_ = 0;
  std::shared_ptr<void> owner_;  // destroys the plan when the last copy is destroyed
};

// cuBLAS on the case's stream. No call waits for the GPU.
class Blas {
 public:
  explicit Blas(const gh::Setup& setup);

  // y += factor x
  void axpy(unsigned count, float factor, const float* x, float* y) const;

  // `result` is in GPU memory.
  void dot(unsigned count, const float* x, const float* y, float* result) const;

  // y = A x, for a row-major A.
  void gemv(unsigned rows, unsigned columns, const float* matrix, const float* x, float* y) const;

 private:
  std::shared_ptr<cublasContext> handle_;
};

}  // namespace hmc

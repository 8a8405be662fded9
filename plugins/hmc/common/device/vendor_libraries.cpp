#include "plugins/hmc/common/device/vendor_libraries.hpp"

#include <cublas_v2.h>
#include <cufft.h>
#include <dlfcn.h>

#include <string>

namespace hmc {
namespace {

class Library {
 public:
  Library(const std::string& name, int version)
      : handle_{dlopen(("lib" + name + ".so." + std::to_string(version)).c_str(), RTLD_LAZY)} {
    if (handle_ != nullptr) return;
    throw gh::Unsupported{std::string{dlerror()} + ". Put CUDA's libraries on LD_LIBRARY_PATH"};
  }

  // Both libraries return 0 for success.
  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    auto* const function = reinterpret_cast<Function*>(dlsym(handle_, name));
    if (function == nullptr) throw gh::Unsupported{dlerror()};
    if (const int status = function(arguments...); status != 0) {
      throw gh::Error{GH_DEVICE_ERROR, name + (" failed with status " + std::to_string(status))};
    }
  }

 private:
  void* handle_;
};

const Library& cufft() {
  static const Library library{"cufft", CUFFT_VER_MAJOR};
  return library;
}

const Library& cublas() {
  static const Library library{"cublas", CUBLAS_VER_MAJOR};
  return library;
}

cufftComplex* as_cufft(Complex* values) { return reinterpret_cast<cufftComplex*>(values); }

}  // namespace

#define HMC_CALL(library, function, ...) library().call<decltype(function)>(#function, __VA_ARGS__)

FftPlan::FftPlan(const gh::Setup& setup, Kind kind, Extents grid, unsigned batch) {
  cufftHandle made = 0;
  HMC_CALL(cufft, cufftCreate, &made);
  handle_ = made;
  owner_ = {nullptr, [made](void*) {
              try {
                HMC_CALL(cufft, cufftDestroy, made);
              } catch (const gh::Error&) {  // NOLINT(bugprone-empty-catch): it has been reported
              }
            }};

  constexpr std::array types{CUFFT_C2C, CUFFT_R2C, CUFFT_C2R};
  std::array extents{static_cast<int>(grid.z), static_cast<int>(grid.y), static_cast<int>(grid.x)};
  std::size_t bytes = 0;
  HMC_CALL(cufft, cufftSetAutoAllocation, made, 0);
  HMC_CALL(cufft, cufftMakePlanMany, made, 3, extents.data(), nullptr, 1, 0, nullptr, 1, 0,
           types.at(static_cast<std::size_t>(kind)), static_cast<int>(batch), &bytes);
  HMC_CALL(cufft, cufftSetWorkArea, made, setup.scratch<char>(std::max<std::size_t>(bytes, 256)));
}

int FftPlan::on(cudaStream_t stream) const {
  HMC_CALL(cufft, cufftSetStream, handle_, stream);
  return handle_;
}

void FftPlan::forward(cudaStream_t stream, Complex* in_place) const {
  HMC_CALL(cufft, cufftExecC2C, on(stream), as_cufft(in_place), as_cufft(in_place), CUFFT_FORWARD);
}

void FftPlan::inverse(cudaStream_t stream, Complex* in_place) const {
  HMC_CALL(cufft, cufftExecC2C, on(stream), as_cufft(in_place), as_cufft(in_place), CUFFT_INVERSE);
}

// An out-of-place real-to-complex transform does not change its input, so the const_cast is safe.
void FftPlan::forward(cudaStream_t stream, const float* from, Complex* to) const {
  HMC_CALL(cufft, cufftExecR2C, on(stream), const_cast<float*>(from), as_cufft(to));
}

void FftPlan::inverse(cudaStream_t stream, Complex* from, float* to) const {
  HMC_CALL(cufft, cufftExecC2R, on(stream), as_cufft(from), to);
}

Blas::Blas(const gh::Setup& setup) {
  cublasHandle_t made = nullptr;
  HMC_CALL(cublas, cublasCreate_v2, &made);
  handle_.reset(made, [](cublasHandle_t handle) {
    try {
      HMC_CALL(cublas, cublasDestroy_v2, handle);
    } catch (const gh::Error&) {  // NOLINT(bugprone-empty-catch): the fault has been reported
    }
  });
  HMC_CALL(cublas, cublasSetStream_v2, made, setup.stream());
}

void Blas::axpy(unsigned count, float factor, const float* x, float* y) const {
  HMC_CALL(cublas, cublasSaxpy_v2, handle_.get(), static_cast<int>(count), &factor, x, 1, y, 1);
}

void Blas::dot(unsigned count, const float* x, const float* y, float* result) const {
  HMC_CALL(cublas, cublasSetPointerMode_v2, handle_.get(), CUBLAS_POINTER_MODE_DEVICE);
  HMC_CALL(cublas, cublasSdot_v2, handle_.get(), static_cast<int>(count), x, 1, y, 1, result);
  HMC_CALL(cublas, cublasSetPointerMode_v2, handle_.get(), CUBLAS_POINTER_MODE_HOST);
}

void Blas::gemv(unsigned rows, unsigned columns, const float* matrix, const float* x,
                float* y) const {
  const float one = 1;
  const float zero = 0;
  const auto width = static_cast<int>(columns);
  HMC_CALL(cublas, cublasSgemv_v2, handle_.get(), CUBLAS_OP_T, width, static_cast<int>(rows), &one,
           matrix, width, x, 1, &zero, y, 1);
}

}  // namespace hmc

// Stands in for the cuda backend in a build without nvcc.
#include "harness/backend/backend.hpp"
#include "harness/common/errors.hpp"

namespace gpuharness {
namespace {

constexpr const char* reason = "this gpuharness was built without nvcc, for the host alone";

}  // namespace

int count_gpus() { throw NoDevice{reason}; }

std::unique_ptr<Backend> open_cuda_backend(int /*index*/) { throw NoDevice{reason}; }

}  // namespace gpuharness

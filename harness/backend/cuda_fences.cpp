#include "harness/backend/cuda_fences.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "gpuharness/cuda.hpp"
#include "harness/backend/cuda_driver.hpp"
#include "harness/common/errors.hpp"

namespace gpuharness::cuda {
namespace {

void check_mapping(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  const char* cause = "an unknown error";
  GPUHARNESS_DRIVER(cuGetErrorString)(result, &cause);
  throw Unsupported{fmt::format("the driver gave no memory between guard pages: {}", cause)};
}

class FencedMapping {
 public:
  FencedMapping(std::size_t page, std::size_t bytes) : page_{page}, bytes_{bytes} {
    check_mapping(GPUHARNESS_DRIVER(cuMemAddressReserve)(&range_, bytes + 2 * page, page, 0, 0));
  }
  ~FencedMapping() {
    cudaDeviceSynchronize();
    GPUHARNESS_DRIVER(cuMemUnmap)(range_ + page_, bytes_);
    GPUHARNESS_DRIVER(cuMemAddressFree)(range_, bytes_ + 2 * page_);
  }
  FencedMapping(const FencedMapping&) = delete;
  FencedMapping& operator=(const FencedMapping&) = delete;

  [[nodiscard]] std::byte* map(const CUmemAllocationProp& kind) const {
    CUmemGenericAllocationHandle memory = 0;
    check_mapping(GPUHARNESS_DRIVER(cuMemCreate)(&memory, bytes_, &kind, 0));
    const CUresult mapped = GPUHARNESS_DRIVER(cuMemMap)(range_ + page_, bytes_, 0, memory, 0);
    GPUHARNESS_DRIVER(cuMemRelease)(memory);  // it lasts as long as it is mapped
    check_mapping(mapped);
    const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    check_mapping(GPUHARNESS_DRIVER(cuMemSetAccess)(range_ + page_, bytes_, &access, 1));
    return reinterpret_cast<std::byte*>(range_ + page_);  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  std::size_t page_;
  std::size_t bytes_;
  CUdeviceptr range_ = 0;
};

}  // namespace

Allocation allocate_fenced(int gpu, std::size_t& bytes) {
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  kind.location.id = gpu;
  std::size_t page = 0;
  check_mapping(GPUHARNESS_DRIVER(cuMemGetAllocationGranularity)(&page, &kind,
                                                                 CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  bytes = gh::ceil_div(bytes, page) * page;
  const auto mapping = std::make_shared<FencedMapping>(page, bytes);
  return {mapping, mapping->map(kind)};
}

}  // namespace gpuharness::cuda

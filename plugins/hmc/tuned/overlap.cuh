// Programmatic dependent launch. A kernel's blocks take their places while the kernel before it
// drains, which hides the gap between the two.
#pragma once

#include "plugins/hmc/common/device/cuda.cuh"

namespace hmc::pruned {

// Every kernel of `launch` must call this before its first access to global memory.
__device__ inline void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

struct LaunchShape {
  dim3 blocks;
  unsigned threads;
  std::size_t shared_bytes = 0;
};

// Launches a kernel as a stage. Code for an older GPU does not wait, so it must not start early.
template <class... Parameters, class... Arguments>
void launch(const CudaDevice& device, const char* name, void (*kernel)(Parameters...),
            LaunchShape shape, Arguments... arguments) {
  cudaFuncAttributes compiled{};
  gh::check(cudaFuncGetAttributes(&compiled, kernel));
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = compiled.ptxVersion >= 90;
  const cudaLaunchConfig_t config{shape.blocks,    shape.threads, shape.shared_bytes,
                                  device.stream(), &early,        1};
  device.stage(name, [&] { gh::check(cudaLaunchKernelEx(&config, kernel, arguments...)); });
}

}  // namespace hmc::pruned

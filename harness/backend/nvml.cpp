// The prototypes are written out because some toolkit installations lack nvml.h.
#include "harness/backend/nvml.hpp"

#include <array>

#include "harness/backend/cuda_driver.hpp"
#include "harness/common/shared_library.hpp"

namespace gpuharness::cuda {
namespace {

constexpr int success = 0;
constexpr int not_supported = 3;
constexpr int insufficient_size = 7;
constexpr int function_not_found = 13;

template <class... Arguments>
int call(const SharedLibrary& library, const char* name, Arguments... arguments) {
  auto* function = library.function<int(Arguments...)>(name);
  return function == nullptr ? function_not_found : function(arguments...);
}

// NVML counts this process too, once a framework or an earlier check has given it a context. Its
// list cannot be searched for our process id, because in a container the ids may be the host's.
bool this_process_has_a_context(int index) {
  CUdevice device = 0;
  unsigned flags = 0;
  int is_active = 0;
  return GPUHARNESS_DRIVER(cuDeviceGet)(&device, index) == CUDA_SUCCESS &&
         GPUHARNESS_DRIVER(cuDevicePrimaryCtxGetState)(device, &flags, &is_active) ==
             CUDA_SUCCESS &&
         is_active != 0;
}

void add_device_facts(const SharedLibrary& library, void* device, DeviceInfo& info) {
  unsigned current = 0;
  unsigned pending = 0;
  const int mig = call(library, "nvmlDeviceGetMigMode", device, &current, &pending);
  if (mig == success || mig == not_supported) info.mig = current != 0;

  unsigned processes = 0;
  void* const no_list = nullptr;
  const int listed =
      call(library, "nvmlDeviceGetComputeRunningProcesses_v3", device, &processes, no_list);
  const unsigned own = this_process_has_a_context(info.index) ? 1 : 0;
  if (listed == success || listed == insufficient_size) info.other_processes = processes > own;
}

}  // namespace

void add_nvml_facts(const char* pci_bus_id, DeviceInfo& info) {
  const SharedLibrary library{"libnvidia-ml.so.1"};
  if (call(library, "nvmlInit_v2") != success) return;

  std::array<char, 96> driver{};
  if (call(library, "nvmlSystemGetDriverVersion", driver.data(), unsigned{driver.size()}) ==
      success) {
    info.driver = driver.data();
  }
  void* device = nullptr;
  if (call(library, "nvmlDeviceGetHandleByPciBusId_v2", pci_bus_id, &device) == success) {
    add_device_facts(library, device, info);
  }
  call(library, "nvmlShutdown");
}

}  // namespace gpuharness::cuda

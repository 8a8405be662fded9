#include "harness/results/disturbances.hpp"

#include <fmt/format.h>

namespace gpuharness {

std::vector<std::string> disturbances(const Environment& run, const char* name) {
  std::vector<std::string> found;
  if (run.profiler) {
    found.push_back(fmt::format("{} was timed under a profiler ({}), which distorts its times",
                                name, *run.profiler));
  }
  const DeviceInfo* gpu = run.device(BackendKind::cuda);
  if (gpu != nullptr && gpu->other_processes.value_or(false)) {
    found.push_back(fmt::format("{} shared its GPU with other processes", name));
  }
  return found;
}

}  // namespace gpuharness

#include "harness/compare/warnings.hpp"

#include <fmt/format.h>

#include <iterator>

#include "harness/results/disturbances.hpp"

namespace gpuharness {
namespace {

using Warnings = std::vector<std::string>;

// The count is part of the model: a MIG instance has the name of the whole GPU, and a CPU's speed
// depends on the number of threads in use.
std::string model_of(const DeviceInfo& device) {
  return fmt::format("{} ({} {})", device.name, device.processors,
                     device.backend == BackendKind::cuda ? "SMs" : "threads");
}

void warn_of_devices(Warnings& warnings, const DeviceInfo& before, const DeviceInfo& after) {
  if (model_of(before) != model_of(after)) {
    warnings.push_back(fmt::format(
        "different {}: the baseline ran on {} and this run on {}, so their times do not compare",
        before.backend == BackendKind::cuda ? "GPUs" : "CPUs", model_of(before), model_of(after)));
  } else if (before.driver && after.driver && before.driver != after.driver) {
    warnings.push_back(
        fmt::format("the driver changed from {} to {}", *before.driver, *after.driver));
  }
}

void warn_of_run(Warnings& warnings, const Environment& run, const char* name) {
  std::ranges::move(disturbances(run, name), std::back_inserter(warnings));
  if (run.interrupted) warnings.push_back(fmt::format("{} was interrupted", name));
}

}  // namespace

Warnings warnings_about(const Environment& before, const Environment& after) {
  Warnings warnings;
  for (const DeviceInfo& device : before.devices) {
    if (const DeviceInfo* now = after.device(device.backend)) {
      warn_of_devices(warnings, device, *now);
    } else if (device.backend == BackendKind::cuda) {
      warnings.push_back(
          fmt::format("the baseline ran on {}, and this run on no GPU", device.name));
    }
  }
  warn_of_run(warnings, before, "the baseline");
  warn_of_run(warnings, after, "this run");
  if (before.seed != after.seed) {
    warnings.push_back(fmt::format("the seed changed from {} to {}, and the inputs with it",
                                   before.seed, after.seed));
  }
  return warnings;
}

}  // namespace gpuharness

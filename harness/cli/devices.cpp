#include <iostream>

#include "harness/backend/backend.hpp"
#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/report/device_text.hpp"
#include "harness/results/record_fields.hpp"

namespace gpuharness {
namespace {

DeviceInfo measured(Backend& backend) {
  DeviceInfo info = backend.info();
  info.limits = backend.measure_limits();
  return info;
}

int devices_command(const bool& json) {
  std::vector<DeviceInfo> devices{measured(*open_host_backend())};
  std::vector<std::string> unusable;
  for (int index = 0, count = 1; index < count; ++index) {
    try {
      count = count_gpus();
      devices.push_back(measured(*open_cuda_backend(index)));
    } catch (const std::runtime_error& error) {
      unusable.emplace_back(error.what());
    }
  }

  if (json) {
    std::cout << json_text({{"devices", encode(devices)}, {"unusable", unusable}}, 1) << '\n';
    return exit_passed;
  }
  for (const DeviceInfo& device : devices) {
    for (const std::string& line : describe_device(device)) std::cout << line << '\n';
  }
  for (const std::string& reason : unusable) std::cout << "cuda: " << reason << '\n';
  return exit_passed;
}

}  // namespace

void add_devices(CLI::App& app, int& status) {
  const auto [line, json] = add_subcommand(
      app, status, "devices", "Show each device and its measured limits", devices_command);
  line.add_flag("--json", json, "Print JSON");
}

}  // namespace gpuharness

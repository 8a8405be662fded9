// Describes the GPU or CPU on which a backend runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gpuharness {

enum class BackendKind : std::uint8_t { host, cuda };

constexpr const char* name_of(BackendKind kind) {
  return kind == BackendKind::cuda ? "cuda" : "host";
}

// The device's peak rates, as measured in this run.
struct Limits {
  double copy_bytes_per_s = 0;  // read plus written
  double f32_flops_per_s = 0;
  double f64_flops_per_s = 0;
  // Dense products on tensor cores, summed in float32. Each is absent where the GPU lacks the
  // format.
  std::optional<double> tensor_tf32_flops_per_s;
  std::optional<double> tensor_f16_flops_per_s;  // bfloat16 has the same peak
  std::optional<double> tensor_fp8_flops_per_s;
  // How much of what a launch writes may still be in the cache when the launch ends.
  double cached_write_bytes = 0;
};

struct Clocks {
  double sm_hz = 0;  // measured when the device is opened
  double sm_max_hz = 0;
  double memory_max_hz = 0;
};

// The optional fields belong to GPUs. Without NVML, driver, mig and other_processes stay unknown.
struct DeviceInfo {
  BackendKind backend = BackendKind::host;
  int index = 0;
  std::string name;
  int processors = 0;  // the SMs of a GPU, or the threads in use on a CPU
  std::uint64_t memory_bytes = 0;
  std::uint64_t cache_bytes = 0;  // the size of the last-level cache
  std::optional<std::string> compute_capability;
  std::optional<std::string> cuda_runtime;
  std::optional<std::string> driver;
  std::optional<Clocks> clocks;
  std::optional<bool> mig;
  std::optional<bool> other_processes;
  std::optional<Limits> limits;
  std::optional<std::string> pci_bus_id;
  std::optional<std::string> uuid;  // as nvidia-smi prints it
};

}  // namespace gpuharness

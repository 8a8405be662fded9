#include "harness/report/device_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/common/text.hpp"

namespace gpuharness {

std::vector<std::string> describe_device(const DeviceInfo& device) {
  const bool is_gpu = device.backend == BackendKind::cuda;
  std::string head =
      is_gpu ? fmt::format("cuda {}: {}, {} SMs", device.index, device.name, device.processors)
             : fmt::format("host: {}, {} threads", device.name, device.processors);
  if (device.clocks) head += fmt::format(" at {:.0f} MHz", device.clocks->sm_hz / 1e6);
  head += fmt::format(", {} of memory, {} of cache",
                      format_bytes(static_cast<double>(device.memory_bytes)),
                      format_bytes(static_cast<double>(device.cache_bytes)));
  if (device.driver) head += ", driver " + *device.driver;
  if (device.mig.value_or(false)) head += ", MIG";

  std::vector<std::string> lines{head};
  if (const auto& limits = device.limits) {
    lines.push_back(fmt::format("  measured limits: copy {:.0f} GB/s, float32 {}, float64 {}",
                                limits->copy_bytes_per_s / 1e9,
                                format_rate(limits->f32_flops_per_s, "FLOP/s"),
                                format_rate(limits->f64_flops_per_s, "FLOP/s")));
    std::vector<std::string> peaks;
    for (const auto& [format, peak] : {std::pair{"TF32", limits->tensor_tf32_flops_per_s},
                                       std::pair{"16-bit", limits->tensor_f16_flops_per_s},
                                       std::pair{"fp8", limits->tensor_fp8_flops_per_s}}) {
      if (peak) peaks.push_back(fmt::format("{} {}", format, format_rate(*peak, "FLOP/s")));
    }
    if (!peaks.empty()) lines.push_back(fmt::format("  tensor cores: {}", fmt::join(peaks, ", ")));
  }
  if (device.other_processes.value_or(false)) {
    lines.emplace_back("  other processes are using this GPU, which disturbs timings");
  }
  return lines;
}

}  // namespace gpuharness

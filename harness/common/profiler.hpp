// NVIDIA's tools, and whether this process runs under one.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>

namespace gpuharness {

enum class Profiler : std::uint8_t { ncu, nsys, sanitizer };

constexpr auto words_of(Profiler /*unused*/) { return std::array{"ncu", "nsys", "sanitizer"}; }

// Each tool is recognised by an environment variable that it sets for the program under it.
inline std::optional<Profiler> attached_profiler() {
  if (std::getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR") != nullptr) return Profiler::ncu;
  if (std::getenv("NSYS_PROFILING_SESSION_ID") != nullptr) return Profiler::nsys;
  if (std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr) return Profiler::sanitizer;
  return std::nullopt;
}

}  // namespace gpuharness

// Whether there is room for a case.
#pragma once

#include <cstddef>
#include <filesystem>

namespace gpuharness {

// The least that the machine, this process's control group and each group above it can still give.
// `root` holds proc and sys.
std::size_t available_host_bytes(const std::filesystem::path& root = "/");

// Throws a CaseFailure that gives both figures, unless it fits. `where` is "host" or "GPU".
void demand_memory(const char* where, std::size_t needed, std::size_t free);

}  // namespace gpuharness

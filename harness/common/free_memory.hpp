// Checks that there is enough free memory for a case.
#pragma once

#include <cstddef>
#include <filesystem>

namespace gpuharness {

// The memory that this process can still use: the minimum over the machine, its cgroup and all
// parent cgroups. `root` is the folder that contains proc and sys.
std::size_t available_host_bytes(const std::filesystem::path& root = "/");

// Throws a CaseFailure with both sizes if `needed` exceeds `free`. `where` is "host" or "GPU".
void demand_memory(const char* where, std::size_t needed, std::size_t free);

}  // namespace gpuharness

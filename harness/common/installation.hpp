// Paths in the build tree or installed copy that holds libgpuharness.so. Both have the same layout.
#pragma once

#include <filesystem>

namespace gpuharness {

std::filesystem::path harness_library();
std::filesystem::path installation();

inline std::filesystem::path installed_program() { return installation() / "bin/gpuharness"; }
inline std::filesystem::path built_in_plugins() {
  return harness_library().parent_path() / "plugins";
}
// Configs, examples and the like.
inline std::filesystem::path installed_data() { return installation() / "share/gpuharness"; }

}  // namespace gpuharness

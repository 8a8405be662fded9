// The build tree or installed copy that holds the running program. Both have one layout.
#pragma once

#include <filesystem>

#include "harness/common/files.hpp"

namespace gpuharness {

inline std::filesystem::path installation() {
  return executable_path().parent_path().parent_path();
}

// Configs, examples and the like.
inline std::filesystem::path installed_data() { return installation() / "share/gpuharness"; }

}  // namespace gpuharness

#include "harness/backend/cuda_cupti_library.hpp"

#include <cuda_runtime_api.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

namespace gpuharness::cuda {
namespace {

namespace fs = std::filesystem;

// Empty if there is none.
std::string loaded_cupti() {
  std::string found;
  const auto visit = [](dl_phdr_info* library, std::size_t /*size*/, void* result) {
    if (!fs::path{library->dlpi_name}.filename().string().starts_with("libcupti.so")) return 0;
    *static_cast<std::string*>(result) = library->dlpi_name;
    return 1;
  };
  dl_iterate_phdr(visit, &found);
  return found;
}

// The toolkit of each nvcc on the PATH, the one that built this program, and the usual one.
std::vector<fs::path> toolkit_folders() {
  std::vector<fs::path> toolkits;
  const char* path = std::getenv("PATH");
  std::istringstream folders{path == nullptr ? "" : path};
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code absent;
    const fs::path nvcc = fs::canonical(fs::path{folder} / "nvcc", absent);
    if (!absent) toolkits.push_back(nvcc.parent_path().parent_path());
  }
  toolkits.insert(toolkits.end(), {GPUHARNESS_TOOLKIT, "/usr/local/cuda"});
  return toolkits;
}

SharedLibrary find_cupti() {
  if (const std::string loaded = loaded_cupti(); !loaded.empty()) return SharedLibrary{loaded};
  const std::string name = "libcupti.so." + std::to_string(CUDART_VERSION / 1000);
  SharedLibrary by_name{name};
  if (by_name.is_open()) return by_name;
  for (const fs::path& toolkit : toolkit_folders()) {
    for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64"}) {
      SharedLibrary library{toolkit / folder / name};
      if (library.is_open()) return library;
    }
  }
  return by_name;
}

}  // namespace

const SharedLibrary& cupti_library() {
  static const auto* const never_destroyed = new SharedLibrary{find_cupti()};
  return *never_destroyed;
}

}  // namespace gpuharness::cuda

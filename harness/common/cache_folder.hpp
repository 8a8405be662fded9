// The user's cache: gpuharness/ in XDG_CACHE_HOME, or else in ~/.cache.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace gpuharness {

// The path is not absolute if the user has no home folder, and nothing may then be cached.
inline std::filesystem::path cache_folder(const char* kind) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path{value == nullptr ? "" : value};
  };
  const std::filesystem::path given = variable("XDG_CACHE_HOME");
  return (given.is_absolute() ? given : variable("HOME") / ".cache") / "gpuharness" / kind;
}

}  // namespace gpuharness

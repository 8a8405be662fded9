// The SDK's check for a Git LFS pointer, with the harness's kind of error.
#pragma once

#include <filesystem>
#include <string>

#include "gpuharness/lfs.hpp"
#include "harness/common/errors.hpp"

namespace gpuharness {

inline void refuse_lfs_pointer(const std::filesystem::path& file, const std::string& setting = {}) {
  try {
    gh::refuse_lfs_pointer(file);
  } catch (const gh::BadInput& error) {
    throw BadInput{error.what(), setting};
  }
}

}  // namespace gpuharness

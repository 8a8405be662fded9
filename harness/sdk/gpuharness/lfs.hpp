// A clone without Git LFS holds a short text in place of each large file.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "gpuharness/error.hpp"

namespace gh {

// Throws BadInput if the file is such a text. `parameter` is the one that names the file.
inline void refuse_lfs_pointer(const std::filesystem::path& file,
                               const std::string& parameter = {}) {
  constexpr std::string_view mark = "version https://git-lfs.github.com/spec/";
  if (std::error_code unreachable; !std::filesystem::is_regular_file(file, unreachable)) return;
  std::string start(mark.size(), '\0');
  std::ifstream{file, std::ios::binary}.read(start.data(), std::ssize(start));
  if (start != mark) return;
  throw BadInput{file.string() +
                     ": this is a Git LFS pointer, not the data. Fetch the file with git lfs pull.",
                 parameter};
}

}  // namespace gh

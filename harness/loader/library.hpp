// Finding and opening plugin files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gpuharness/abi.h"

namespace gpuharness {

struct Library {
  std::filesystem::path file;  // as the user would write it
  std::string alias;           // may be empty
};

// Lists the plugin files of `source`, which is PATH or ALIAS=PATH. PATH is a library or a folder of
// them. Throws BadInput.
std::vector<Library> libraries_at(const std::filesystem::path& source);

// Returns ALIAS=PATH.
std::filesystem::path aliased(const std::string& alias, const std::filesystem::path& path);

// The library stays open until the process ends. An error's message omits the file's name, which
// the caller puts in front.
gh_plugin open_library(const std::filesystem::path& file);

// Names go into ids and file names, so they hold only letters, digits, `_` and `-`.
std::string checked_name(const char* name, const char* what);

}  // namespace gpuharness

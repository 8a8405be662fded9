// Plugins that are Python files. Only a process that is Python can open one.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gpuharness/abi.h"

namespace gpuharness {

// Does for a script what the entry point does for a library.
using ScriptLoader = gh_status (*)(const char* file, const gh_plugin** plugin, gh_error* error);

inline bool is_script(const std::filesystem::path& source) { return source.extension() == ".py"; }

bool has_script(const std::vector<std::string>& sources);

// Null unless the Python package has set it.
ScriptLoader& script_loader();

}  // namespace gpuharness

// Digests of the files and the code that a cached result depends on.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/common/value.hpp"
#include "harness/loader/loaded_plugins.hpp"

namespace gpuharness {

// Of the file's contents. There is none if it cannot be read, or if it has changed since this
// process started, because the process may then have read other contents.
std::optional<std::string> digest_of_file(const std::filesystem::path& file);

// Of the library that holds the operation's reference, and of all the libraries that it needs.
// There is none if the reference is not compiled into its plugin's file, or may run Python.
std::optional<std::string> digest_of_code(const LoadedOperation& operation, const Catalog& catalog);

// A reference may also open a library while it runs. This lists every library that is loaded now,
// but for the plugins and the harness, each with its size and its time of modification.
Named<std::string> stamp_loaded_libraries(const Catalog& catalog);
std::string stamp_of(const std::filesystem::path& file);

}  // namespace gpuharness

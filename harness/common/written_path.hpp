// Expands `~` and environment variables in the paths of a config.
#pragma once

#include <string>
#include <string_view>

namespace gpuharness {

// Replaces a leading `~` or `~user` with that home folder, `$NAME` and `${NAME}` with the variable,
// and `$$` with `$`. Throws BadInput for a variable that is unset or empty.
std::string expand_path(std::string_view written);

// Escapes `path`, so that expand_path returns it unchanged.
std::string literal_path(std::string_view path);

}  // namespace gpuharness

// Paths as a config writes them.
#pragma once

#include <string>
#include <string_view>

namespace gpuharness {

// Replaces a leading `~` or `~user` with that home folder, `$NAME` and `${NAME}` with the variable,
// and `$$` with `$`. Throws BadInput for a variable that is unset or empty.
std::string expand_path(std::string_view written);

// The text that expand_path turns into `path`.
std::string literal_path(std::string_view path);

}  // namespace gpuharness

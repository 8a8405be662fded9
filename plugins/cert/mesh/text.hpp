// Assimp passes over lines that it does not recognise, such as an indented or a shortened one, and
// over a missing end. A lost vertex would allow a false "safe", so text is tidied and checked
// first.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace cert {

// The message continues a sentence that starts with the file's name.
struct BadMesh : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct TidyMesh {
  std::string bytes;
  std::size_t vertices;  // repeats included: Assimp must find at least as many
};

TidyMesh tidy_stl(std::string_view text);
TidyMesh tidy_obj(std::string_view text);

}  // namespace cert

#include "harness/common/installation.hpp"

#include <dlfcn.h>

namespace gpuharness {
namespace {

// The dynamic linker may have found this library by a relative path, so the path is resolved at
// load time, before the working folder can change.
const std::filesystem::path own_file = [] {
  Dl_info library{};
  dladdr(&own_file, &library);
  return std::filesystem::weakly_canonical(library.dli_fname);
}();

}  // namespace

std::filesystem::path harness_library() { return own_file; }

// The library is in lib/gpuharness.
std::filesystem::path installation() { return own_file.parent_path().parent_path().parent_path(); }

}  // namespace gpuharness

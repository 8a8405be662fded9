// The examples, as the tests build them.
#pragma once

#include "tests/support/folder.hpp"

namespace test {

inline std::filesystem::path example_folder(const std::string& name) {
  return product_root() / "libexec/gpuharness/examples" / name;
}

}  // namespace test

// Configs turned into cases, with the built-in plugins.
#pragma once

#include "harness/config/plan.hpp"
#include "tests/support/folder.hpp"

namespace test {

inline gpuharness::Plan plan_of_file(const std::filesystem::path& file) {
  static const gpuharness::Catalog catalog{{product_root() / "lib/gpuharness/plugins/libscan.so"}};
  return make_plan(gpuharness::read_configs({file}), catalog);
}

inline gpuharness::Plan plan_of(const std::string& yaml) {
  return plan_of_file(Folder{}.write("mine.yaml", yaml));
}

}  // namespace test

// Configs turned into cases, with the built-in plugins.
#pragma once

#include "harness/config/plan.hpp"
#include "harness/loader/inference.hpp"
#include "tests/support/folder.hpp"

namespace test {

inline gpuharness::Plan plan_of_file(const std::filesystem::path& file) {
  static const gpuharness::LoadedPlugins scan{
      {product_root() / "lib/gpuharness/plugins/libscan.so"}};
  const auto open = [](const gpuharness::ProblemRequest& request) {
    const auto problem = open_for_arrays(scan.operation(request.op), request);
    return gpuharness::OpenedProblem{problem.request(), problem.spec()};
  };
  return make_plan(gpuharness::read_configs({file}), scan.catalog(), open);
}

inline gpuharness::Plan plan_of(const std::string& yaml) {
  return plan_of_file(Folder{}.write("mine.yaml", yaml));
}

}  // namespace test

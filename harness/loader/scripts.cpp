#include "harness/loader/scripts.hpp"

#include <algorithm>

namespace gpuharness {

bool has_script(const std::vector<std::string>& sources) {
  return std::ranges::any_of(sources, is_script);
}

ScriptLoader& script_loader() {
  static ScriptLoader loader = nullptr;
  return loader;
}

}  // namespace gpuharness

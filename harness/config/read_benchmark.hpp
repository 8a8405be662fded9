// One entry of a config's `benchmarks`.
#pragma once

#include "harness/config/yaml_node.hpp"

namespace gpuharness {

// `folder` is that of the config. Throws BadInput.
Benchmark read_benchmark(const YamlNode& node, const std::filesystem::path& folder);

}  // namespace gpuharness

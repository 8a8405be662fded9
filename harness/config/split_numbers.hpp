// YAML cuts a number at its thousands separators: [65,536] is a list of two.
#pragma once

#include "harness/config/yaml_node.hpp"

namespace gpuharness {

// Throws BadInput where the pieces of such a number can be told from an intended list: a piece has
// a leading zero, or the pieces touch and join to a power of two.
void refuse_split_numbers(const SourceText& name, const YamlNode& values);

}  // namespace gpuharness

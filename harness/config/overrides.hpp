// What the command line changes in a config: --set and --against.
#pragma once

#include <string>
#include <vector>

#include "harness/config/plan.hpp"

namespace gpuharness {

// Each setting is NAME=VALUE, and applies to the benchmarks that have such a parameter or knob.
// Settings of one name make a list. Throws BadInput if one applies to no benchmark.
void apply_settings(const std::vector<std::string>& settings, const Catalog& catalog,
                    const ProblemOpener& open, Config& config);

// Every operation that has the variant takes its expected outputs from it. Throws BadInput if none
// has it.
void trust_variant(const std::string& variant, const Catalog& catalog, Config& config);

}  // namespace gpuharness

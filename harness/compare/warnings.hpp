// Why two runs' times may differ though their code does not.
#pragma once

#include <string>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

std::vector<std::string> warnings_about(const Environment& before, const Environment& after);

}  // namespace gpuharness

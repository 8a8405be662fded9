// Warns of differences between two runs, other than the code, that may change their times.
#pragma once

#include <string>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

std::vector<std::string> warnings_about(const Environment& before, const Environment& after);

}  // namespace gpuharness

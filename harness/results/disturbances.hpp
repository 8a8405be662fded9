// What distorted the times of a run.
#pragma once

#include <string>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

// A sentence for each disturbance. The sentences call the run `name`.
std::vector<std::string> disturbances(const Environment& run, const char* name);

}  // namespace gpuharness

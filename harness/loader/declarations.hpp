// The harness's side of gh_problem. It gives an operation's constructor the parameter values of a
// request, and records the parameters and buffers that the constructor declares.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harness/loader/problem.hpp"

namespace gpuharness {

struct Declarations {
  ProblemSpec spec;
  // By parameter name: the options of each choice, and the values of each integer or extents.
  std::map<std::string, std::vector<std::string>> choices;
  std::map<std::string, std::vector<std::int64_t>> integers;
};

// Returns the plugin's instance of the operation. If it throws, `declared` holds what was declared
// before the error.
std::shared_ptr<void> open_operation(const LoadedOperation& operation,
                                     const ProblemRequest& request, Declarations& declared);

}  // namespace gpuharness

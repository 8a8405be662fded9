// The harness's side of gh_problem: answers an operation's questions from a request, and notes
// what the operation declares.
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
  // By parameter: the words of a choice; the value of an integer, or the values of extents.
  std::map<std::string, std::vector<std::string>> choices;
  std::map<std::string, std::vector<std::int64_t>> integers;
};

// Returns the plugin's instance. If it throws, `declared` holds what came before the refusal.
std::shared_ptr<void> open_operation(const LoadedOperation& operation,
                                     const ProblemRequest& request, Declarations& declared);

}  // namespace gpuharness

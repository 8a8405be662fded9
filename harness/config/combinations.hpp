// Multiplies out a benchmark's lists.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "harness/config/config.hpp"

namespace gpuharness {

inline constexpr std::size_t most_cases = 100'000;

// One value for each parameter, input, knob and expected output that the benchmark writes.
struct Combination {
  std::map<std::string, SourceText> params;
  std::map<std::string, SourceText> inputs;
  std::map<std::string, SourceText> knobs;
  std::map<std::string, SourceText> expected;
};

// The last list advances fastest; zipped lists advance together. Throws BadInput.
std::vector<Combination> combinations_of(const Benchmark& benchmark);

// Without making them. It stops counting just above `most_cases`.
std::size_t count_combinations(const Benchmark& benchmark);

}  // namespace gpuharness

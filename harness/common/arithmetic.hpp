// The arithmetic that a variant declares, in words.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "gpuharness/arithmetic.hpp"

namespace gh {

// It is in the enumeration's namespace so that word_of finds it.
constexpr auto words_of(Format /*unused*/) {
  std::array<const char*, formats.size()> words{};
  for (std::size_t i = 0; i < words.size(); ++i) words.at(i) = formats.at(i).name;
  return words;
}

}  // namespace gh

namespace gpuharness {

// "tf32 tensor cores", "fast math". None if nothing is declared.
inline std::vector<std::string> describe_arithmetic(const gh::Arithmetic& arithmetic) {
  std::vector<std::string> items;
  if (arithmetic.accumulator != gh::Format::none)
    items.push_back(facts_of(arithmetic.accumulator).name + std::string{" accumulator"});
  if (arithmetic.tensor_cores != gh::Format::none)
    items.push_back(facts_of(arithmetic.tensor_cores).name + std::string{" tensor cores"});
  if (arithmetic.fast_math) items.emplace_back("fast math");
  if (arithmetic.flush_to_zero) items.emplace_back("flush to zero");
  return items;
}

}  // namespace gpuharness

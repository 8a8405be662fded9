// The input sets: other values for a problem's real inputs, which show faults that the declared
// ones hide.
#pragma once

#include <array>
#include <cstdint>

#include "gpuharness/distribution.hpp"
#include "gpuharness/input_set.hpp"
#include "harness/validate/elements.hpp"

namespace gh {

constexpr auto words_of(InputSet /*unused*/) {
  return std::array{"declared", "large",    "small", "shifted",
                    "negative", "integers", "spike", "special"};
}

}  // namespace gh

namespace gpuharness {

using gh::InputSet;

inline constexpr std::array default_input_sets{InputSet::large,    InputSet::small,
                                               InputSet::shifted,  InputSet::negative,
                                               InputSet::integers, InputSet::spike};

// On these sets, a lost element shows in a sum of any length.
inline constexpr std::array sparse_input_sets{InputSet::integers, InputSet::spike};

// Turns declared values into those of the set. `key` determines its random choices. Returns false,
// and changes nothing, for integers and where the range leaves no room for the set.
bool vary_values(const Elements& array, InputSet set, const gh::ValueRange& range,
                 std::uint64_t key);

// Changes the last third of the digits of each real at random. A narrower type than float moves by
// up to an ulp.
void perturb_values(const Elements& array, std::uint64_t key);

}  // namespace gpuharness

// What the rule byte of an element means. abi.h defines its bits.
#pragma once

#include <cstdint>

#include "gpuharness/abi.h"

namespace gpuharness {

constexpr bool has_value(std::uint8_t rule) { return (rule & GH_RULE_VALUE) != 0; }

// Whether the element is no part of the result: it must stay untouched, or may hold anything.
constexpr bool is_unused(std::uint8_t rule) {
  return rule == GH_RULE_UNTOUCHED || rule == GH_RULE_ANYTHING;
}

constexpr bool is_interval(std::uint8_t rule) {
  return (rule & GH_RULE_INTERVAL) == GH_RULE_INTERVAL;
}

// The reference has a value, but cannot bound its error. The element must only be written.
constexpr bool is_unbounded(std::uint8_t rule) {
  return rule == (GH_RULE_VALUE | GH_RULE_UNDECIDED);
}

}  // namespace gpuharness

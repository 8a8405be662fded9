// Ways to make a right array wrong, for the audit.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "harness/validate/elements.hpp"

namespace gpuharness {

// An element of middling size among those that are finite and not zero, so that losing it is
// neither trivial to see nor harmless. Nothing if there is none.
std::optional<std::size_t> typical_element(const Elements& array);

void zero_all(const Elements& array);
void zero_typical_element(const Elements& array);

// Of the pairs that differ, the first from the typical element on.
void swap_neighbours(const Elements& array);

// The last element comes first.
void shift_by_one(const Elements& array);

// These two leave integers alone. The range stays that of the array's type. A 16-bit real would
// hardly change, so it loses five bits, or grows by 32 times its unit round-off.
void round_to_half_precision(const Elements& array);
void scale_by_a_thousandth(const Elements& array);

// Repeats the source as often as needed, and converts its values to the array's type.
void copy_through(const Elements& source, const Elements& array);

}  // namespace gpuharness

// The mutations of the audit: ways to make a right output wrong.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "harness/validate/elements.hpp"

namespace gpuharness {

// The index of an element of median size among the finite, non-zero ones, if there is one. Losing
// such an element is neither obvious nor harmless.
std::optional<std::size_t> typical_element(const Elements& array);

void zero_all(const Elements& array);
void zero_typical_element(const Elements& array);

// Swaps the first two neighbours that differ, searching from the typical element.
void swap_neighbours(const Elements& array);

// Moves every element along by one position, and the last to the front.
void shift_by_one(const Elements& array);

// These two leave integers alone. A 16-bit real would hardly change, so it loses five bits, or
// grows by 32 times its unit round-off. An 8-bit real becomes a power of two, or grows by half.
void round_to_half_precision(const Elements& array);
void scale_by_a_thousandth(const Elements& array);

// Repeats the source as often as needed, and converts its values to the array's type.
void copy_through(const Elements& source, const Elements& array);

}  // namespace gpuharness

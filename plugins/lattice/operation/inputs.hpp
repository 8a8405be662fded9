// Fills a conversion's inputs. T is float or double.
#pragma once

#include <cstdint>

#include "gpuharness/inputs.hpp"
#include "plugins/lattice/operation/field.hpp"

namespace lattice {

// With `distribution: special`, the first elements of x and y hold every pair of edge cases.
enum class Operand : std::uint8_t { x, y };

template <class T>
void fill_field(const Field& field, const gh::Inputs& in, gh::Input<T> buffer, Operand operand);

}  // namespace lattice

// The physical metrics of a stored gauge field. T is float or double.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "plugins/lattice/operation/field.hpp"

namespace lattice {

// Returns plaquette, unitarity and determinant, with `suffix` added to each name. Returns nothing
// for a field that is not a gauge field.
template <class T>
std::vector<std::pair<std::string, double>> gauge_metrics(const Field& field,
                                                          std::span<const T> stored,
                                                          const std::string& suffix);

}  // namespace lattice

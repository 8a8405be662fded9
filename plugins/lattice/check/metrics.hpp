// The physical figures of a stored gauge field. T is float or double.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "plugins/lattice/operation/field.hpp"

namespace lattice {

// plaquette, unitarity and determinant, each with `suffix`. None unless it is a gauge field.
template <class T>
std::vector<std::pair<std::string, double>> gauge_metrics(const Field& field,
                                                          std::span<const T> stored,
                                                          const std::string& suffix);

}  // namespace lattice

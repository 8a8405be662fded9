// The system that a case's parameters ask for: a QMCPACK file's, or the synthetic crystal.
#pragma once

#include "gpuharness/problem.hpp"
#include "plugins/spline/io/qmcpack.hpp"

namespace spline {

// Wraps the ions into the cell and rounds them to float32, so that the kernels and the reference
// get the same positions.
void round_ions_into_cell(System& system);

NotedSystem chosen_system(gh::Problem& p, std::optional<Body> needed);

}  // namespace spline

// The system that a case's parameters ask for: a QMCPACK file's, or the synthetic crystal.
#pragma once

#include "gpuharness/problem.hpp"
#include "plugins/spline/io/qmcpack.hpp"

namespace spline {

// Kernels and the reference are given the same float32 ions, in the cell.
void round_ions_into_cell(System& system);

NotedSystem chosen_system(gh::Problem& p, std::optional<Body> needed);

}  // namespace spline

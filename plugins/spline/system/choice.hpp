// The system that a case's parameters ask for: a QMCPACK file's, or the synthetic crystal.
#pragma once

#include "gpuharness/problem.hpp"
#include "plugins/spline/system/qmcpack.hpp"

namespace spline {

// Kernels and the reference are given the same float32 ions, in the cell.
void settle_ions(System& system);

NotedSystem chosen_system(gh::Problem& p, std::optional<Body> needed);

}  // namespace spline

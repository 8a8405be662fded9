// The system that a case's parameters ask for: a QMCPACK file's, or the synthetic crystal.
#pragma once

#include "gpuharness/problem.hpp"
#include "plugins/spline/math/cell.hpp"

namespace spline {

// Kernels and the reference are given the same float32 ions, in the cell.
void settle_ions(System& system);

System chosen_system(gh::Problem& p, Body needed);

}  // namespace spline

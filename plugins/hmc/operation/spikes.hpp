// The input set `spike` for the operations that have studies. Each function modifies the declared
// inputs.
#pragma once

#include "gpuharness/inputs.hpp"
#include "plugins/hmc/operation/operations.hpp"

namespace hmc {

// Shrinks the mask to the box's first voxel, and moves every focus there. An error in one value of
// a field then cannot average out.
void shrink_mask(const Model& op, const gh::Inputs& in);

// In an ordinary trajectory H changes so little that float32 gets only a digit or two of the change
// right. Here the last beta starts at a huge intensity and the first kick overshoots, so H grows
// fivefold. Gamma and its momentum stay zero, and the other scalars are too heavy to move.
void start_at_huge_intensity(const Trajectory& op, const gh::Inputs& in);

}  // namespace hmc

// The input set `spike` of the operations that have studies. Each function changes the declared
// inputs.
#pragma once

#include "gpuharness/inputs.hpp"
#include "plugins/hmc/operation/operations.hpp"

namespace hmc {

// The mask becomes the box's first voxel, which holds every focus. An error in one value of a field
// is then not averaged away.
void shrink_mask(const Model& op, const gh::Inputs& in);

// H changes so little in an ordinary trajectory that float32 leaves a digit or two of the change.
// Here the last beta starts at a huge intensity and the first kick overshoots, so that H grows
// fivefold. Gamma and its momentum stay zero, and the other scalars are too heavy to move.
void start_at_huge_intensity(const Trajectory& op, const gh::Inputs& in);

}  // namespace hmc

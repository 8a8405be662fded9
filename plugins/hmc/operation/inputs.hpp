// Fills each operation's inputs: from the folder where there is one, and otherwise at random.
#pragma once

#include "gpuharness/inputs.hpp"
#include "plugins/hmc/operation/operations.hpp"

namespace hmc {

void generate(const Eigenvalues& op, gh::Inputs& in);
void generate(const Fields& op, gh::Inputs& in);
void generate(const Posterior& op, gh::Inputs& in);
void generate(const LogPosterior& op, gh::Inputs& in);
void generate(const Gradient& op, gh::Inputs& in);
void generate(const Update& op, gh::Inputs& in);
void generate(const Kinetic& op, gh::Inputs& in);
void generate(const Trajectory& op, gh::Inputs& in);
void generate(const RandomEffects& op, gh::Inputs& in);
void generate(const Accumulate& op, gh::Inputs& in);
void generate(const Chain& op, gh::Inputs& in);

}  // namespace hmc

// Generates each operation's inputs.
#pragma once

#include "gpuharness/inputs.hpp"
#include "plugins/spline/operation/operations.hpp"

namespace spline {

void generate(const EvalVgl& op, gh::Inputs& in);
void generate(const Ensemble& op, gh::Inputs& in);
void generate(const Move& op, gh::Inputs& in);
void generate(const NlRatio& op, gh::Inputs& in);
void generate(const Derivs& op, gh::Inputs& in);
void generate(const Update& op, gh::Inputs& in);
void generate(const Sweep& op, gh::Inputs& in);

}  // namespace spline

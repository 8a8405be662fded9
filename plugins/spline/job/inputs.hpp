// Generates each operation's inputs.
#pragma once

#include "gpuharness/inputs.hpp"
#include "plugins/spline/job/operations.hpp"

namespace spline {

void generate(const EvalVgl& job, gh::Inputs& in);
void generate(const Ensemble& job, gh::Inputs& in);
void generate(const Move& job, gh::Inputs& in);
void generate(const NlRatio& job, gh::Inputs& in);
void generate(const Derivs& job, gh::Inputs& in);
void generate(const Update& job, gh::Inputs& in);
void generate(const Sweep& job, gh::Inputs& in);

}  // namespace spline

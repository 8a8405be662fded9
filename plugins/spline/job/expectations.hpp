// States each operation's outputs, from references/spline.
#pragma once

#include "gpuharness/reference.hpp"
#include "plugins/spline/job/operations.hpp"

namespace spline {

void expect(const EvalVgl& job, gh::Reference& ref);
void expect(const Sum& job, gh::Reference& ref);
void expect(const Move& job, gh::Reference& ref);
void expect(const GradLapl& job, gh::Reference& ref);
void expect(const NlRatio& job, gh::Reference& ref);
void expect(const Derivs& job, gh::Reference& ref);
void expect(const Update& job, gh::Reference& ref);

}  // namespace spline

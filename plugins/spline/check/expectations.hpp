// The expected outputs of each operation, computed by references/spline.
#pragma once

#include "gpuharness/reference.hpp"
#include "plugins/spline/operation/operations.hpp"

namespace spline {

void expect(const EvalVgl& op, gh::Reference& ref);
void expect(const Sum& op, gh::Reference& ref);
void expect(const Move& op, gh::Reference& ref);
void expect(const GradLapl& op, gh::Reference& ref);
void expect(const NlRatio& op, gh::Reference& ref);
void expect(const Derivs& op, gh::Reference& ref);
void expect(const Update& op, gh::Reference& ref);

}  // namespace spline

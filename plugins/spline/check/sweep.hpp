// The check of a sweep, whose moves depend on the decisions before them.
#pragma once

#include "gpuharness/inputs.hpp"
#include "gpuharness/reference.hpp"
#include "plugins/spline/operation/operations.hpp"

namespace spline {

// Changes the generated uniforms so that rounding errors cannot flip any decision.
void avoid_borderline_moves(const Sweep& op, gh::Inputs& in);

void expect(const Sweep& op, gh::Reference& ref);
void review_sweep(const Sweep& op, gh::Review& result);

}  // namespace spline

// The expected outputs of each operation.
#pragma once

#include "gpuharness/reference.hpp"
#include "plugins/hmc/operation/operations.hpp"

namespace hmc {

// These have estimated tolerances.
void expect(const Eigenvalues& op, gh::Reference& reference);
void expect(const Fields& op, gh::Reference& reference);
void expect(const LogPosterior& op, gh::Reference& reference);
void expect(const Gradient& op, gh::Reference& reference);
void expect(const Trajectory& op, gh::Reference& reference);

// These have derived tolerances.
void expect(const Update& op, gh::Reference& reference);
void expect(const Kinetic& op, gh::Reference& reference);
void expect(const RandomEffects& op, gh::Reference& reference);
void expect(const Accumulate& op, gh::Reference& reference);

// No element of a chain can be predicted, so the review checks the chain as a whole.
void expect(const Chain& op, gh::Reference& reference);
void review(const Chain& op, gh::Review& result);

}  // namespace hmc

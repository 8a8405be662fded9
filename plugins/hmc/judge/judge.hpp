// What each operation's outputs must be.
#pragma once

#include "gpuharness/reference.hpp"
#include "plugins/hmc/problem/operations.hpp"

namespace hmc {

// With estimated tolerances.
void state(const Eigenvalues& op, gh::Reference& reference);
void state(const Fields& op, gh::Reference& reference);
void state(const LogPosterior& op, gh::Reference& reference);
void state(const Gradient& op, gh::Reference& reference);
void state(const Trajectory& op, gh::Reference& reference);

// With derived ones.
void state(const Update& op, gh::Reference& reference);
void state(const Kinetic& op, gh::Reference& reference);
void state(const RandomEffects& op, gh::Reference& reference);
void state(const Accumulate& op, gh::Reference& reference);

// No element of a chain can be foretold, so the review judges it.
void state(const Chain& op, gh::Reference& reference);
void review(const Chain& op, gh::Review& result);

}  // namespace hmc

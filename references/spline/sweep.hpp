// One Metropolis move: it is accepted if uniform < |psi' / psi|^2 = exp(-2 change).
#pragma once

#include <array>
#include <optional>

#include "references/spline/jastrow.hpp"

namespace references::spline {

// The change of U, and then F at the new position.
using RatioGrad = std::array<Bounded, 4>;

RatioGrad ratio_grad(const Walker& walker, int electron, const Point& to);

// Returns nullopt if an error within the worst-case bound could flip the decision.
std::optional<bool> is_accepted(const Bounded& change, double uniform);

}  // namespace references::spline

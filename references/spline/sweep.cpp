#include "references/spline/sweep.hpp"

#include <cmath>

namespace references::spline {

RatioGrad ratio_grad(const Walker& walker, int electron, const Point& to) {
  const Field after = walker.field(electron, to);
  return {change(walker.value(electron), after.value), after.gradient[0].bounded(),
          after.gradient[1].bounded(), after.gradient[2].bounded()};
}

// A float32 exponential may be off by two units in the last place, and may underflow.
std::optional<bool> is_accepted(const Bounded& change, double uniform) {
  const double slack = 2 * change.worst + 4 * unit_round_off;
  constexpr double underflow = 0x1p-126;
  if (uniform < std::exp(-2 * change.value - slack) - underflow) return true;
  if (uniform >= std::exp(-2 * change.value + slack) + underflow) return false;
  return std::nullopt;
}

}  // namespace references::spline

#include "plugins/hmc/operation/spikes.hpp"

#include <algorithm>
#include <cmath>

namespace hmc {

void shrink_mask(const Model& op, const gh::Inputs& in) {
  std::ranges::fill(in[op.mask], 0);
  in[op.mask][0] = 1;
  for (std::size_t focus = 0; focus < op.sizes.foci; ++focus) {
    std::ranges::fill(in[op.foci].subspan(4 * focus, 3), 0);
  }
}

void start_at_huge_intensity(const Trajectory& op, const gh::Inputs& in) {
  // So large that the forces of the foci and the prior are negligible.
  constexpr double intensity = 1e18;
  constexpr double first_drift = 20;  // of the last beta, after which the intensity is negligible
  const Sizes& sizes = op.sizes;
  const unsigned last = sizes.covariates - 1;

  shrink_mask(op, in);
  in.fill(op.z, [&](std::size_t i, gh::Random&) { return i % sizes.covariates == last ? 1 : 0; });
  std::ranges::fill(in[op.at.gamma], 0);
  std::ranges::fill(in[op.momentum.gamma], 0);

  std::ranges::fill(in[op.mass], 1e30F);
  for (const Reals block : {op.momentum.beta, op.momentum.sigma, op.momentum.rho}) {
    in.fill(block, [](std::size_t, gh::Random& random) { return 1e10 * random.uniform(1, 2); });
  }
  // Keep rho off its bounds, where rounding would decide whether it is reflected.
  for (float& rho : in[op.at.rho]) rho = std::clamp(rho, 0.36F, 1.99F);
  // If the last covariate has a field, sigma must be 0, or the huge force would act on gamma.
  if (last < sizes.fields) {
    std::ranges::fill(in[op.at.sigma], 0);
    std::ranges::fill(in[op.momentum.sigma], 0);
  }

  const double epsilon = op.epsilon;
  in[op.at.beta][last] = 0;
  in[op.momentum.beta][last] = 0;
  in[op.mass][last] = static_cast<float>(epsilon * epsilon * intensity / (2 * first_drift));
  in.fill(op.alpha, [&](std::size_t, gh::Random& random) {
    return random.uniform(1, 1.1) * intensity / (sizes.voxel_volume() * sizes.studies);
  });
}

}  // namespace hmc

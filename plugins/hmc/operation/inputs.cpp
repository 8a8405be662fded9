#include "plugins/hmc/operation/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "plugins/hmc/io/study_folder.hpp"
#include "plugins/hmc/operation/spikes.hpp"
#include "plugins/hmc/operation/synthetic.hpp"

namespace hmc {
namespace {

void fill_normal(const gh::Inputs& in, Reals input) {
  in.fill(input, [](std::size_t, gh::Random& random) { return random.normal(); });
}

// The reference refuses NaN and infinity, so the input set `special` is declined.
template <class T>
void vary_finite(const gh::Inputs& in, gh::Input<T> input, gh::ValueRange range = {}) {
  if (in.input_set() == gh::InputSet::special) gh::Inputs::decline();
  in.vary(input, range);
}

// For a generator whose only extra input set is `spike`. It is declined with the user's own data,
// which it may not suit.
bool wants_spike(const gh::Inputs& in, bool has_own_data) {
  const gh::InputSet set = in.input_set();
  if (set == gh::InputSet::declared) return false;
  if (set != gh::InputSet::spike || has_own_data) gh::Inputs::decline();
  return true;
}

template <class T>
void fill_between(const gh::Inputs& in, gh::Input<T> input, double low, double high) {
  in.fill(input, [=](std::size_t, gh::Random& random) { return random.uniform(low, high); });
}

template <class T>
void fill_from(const gh::Inputs& in, gh::Input<T> input, const std::vector<T>& values) {
  std::ranges::copy(values, in[input].begin());
}

void fill_gamma(const Setting& op, const gh::Inputs& in, Reals gamma) {
  const auto stored = op.folder ? op.folder->read_gamma(op.sizes) : std::vector<float>{};
  if (stored.empty()) {
    fill_normal(in, gamma);
    return;
  }
  fill_from(in, gamma, stored);
}

void fill_rho(const Setting& op, const gh::Inputs& in, Reals rho) {
  if (op.all_rho != 0) {
    fill_between(in, rho, op.all_rho, op.all_rho);
    return;
  }
  if (op.folder) {
    fill_from(in, rho, op.folder->rho);
    return;
  }
  fill_between(in, rho, rho_min, rho_max);
}

// Synthetic values are near those at which the expected number of foci matches the actual number.
void fill_coefficients(const Setting& op, const gh::Inputs& in, Reals beta, Reals sigma) {
  if (op.folder) {
    fill_from(in, beta, op.folder->beta);
    fill_from(in, sigma, op.folder->sigma);
    return;
  }
  in.fill(beta, [&](std::size_t j, gh::Random& random) {
    return (j < 2 ? even_intercept(op.sizes) - 0.3 : 0) + random.uniform(-0.2, 0.2);
  });
  in.fill(sigma, [](std::size_t k, gh::Random& random) {
    const double size = k < 2 ? random.uniform(0.6, 1) : random.uniform(0.2, 0.4);
    return random.bits() % 2 == 0 ? size : -size;
  });
}

void fill_studies(const Model& op, const gh::Inputs& in) {
  if (!op.folder) {
    generate_studies(op, in);
    return;
  }
  fill_from(in, op.mask, op.folder->mask);
  fill_from(in, op.z, op.folder->z);
  fill_from(in, op.publication, op.folder->publication);
  fill_from(in, op.foci, op.folder->foci);
}

// Synthetic masses follow the posterior's curvature: they start at that of the prior, and grow with
// the number of foci.
void fill_mass(const Setting& op, const gh::Inputs& in, Reals mass) {
  if (op.folder) {
    fill_from(in, mass, op.folder->mass);
    return;
  }
  in.fill(mass, [&](std::size_t i, gh::Random& random) {
    const double foci = op.sizes.foci;
    return random.uniform(1, 1.5) * (i < op.sizes.first_rho() ? tau + foci / 16 : 2 + foci / 400);
  });
}

}  // namespace

void generate(const Eigenvalues& op, gh::Inputs& in) { fill_rho(op, in, op.rho); }

void generate(const Fields& op, gh::Inputs& in) {
  fill_gamma(op, in, op.gamma);
  fill_rho(op, in, op.rho);
}

void generate(const Posterior& op, gh::Inputs& in) {
  fill_studies(op, in);
  fill_gamma(op, in, op.at.gamma);
  fill_coefficients(op, in, op.at.beta, op.at.sigma);
  fill_rho(op, in, op.at.rho);
  const double scatter = op.folder ? 0 : 0.3;
  fill_between(in, op.alpha, 1 - scatter, 1 + scatter);
}

// The errors of many half-precision squares may cancel, but those of the two squares of `spike` do
// not. With a study folder `spike` is declined, because a spike times the folder's covariates could
// overflow the intensity.
void generate(const LogPosterior& op, gh::Inputs& in) {
  const bool is_spike = wants_spike(in, op.folder != nullptr);
  generate(static_cast<const Posterior&>(op), in);
  if (is_spike) in.vary(op.at.gamma);
}

// When the expected and actual numbers of foci match, the gradients in sigma and rho nearly cancel,
// and float32 eigenvalues leave only two correct digits. So each synthetic field is shifted by
// about 2.
void generate(const Gradient& op, gh::Inputs& in) {
  generate(static_cast<const Posterior&>(op), in);
  if (op.folder) return;
  const std::size_t sites = op.sizes.sites();
  for (unsigned k = 0; k < op.sizes.fields; ++k) {
    const auto lift = static_cast<float>(2 / gain_of_the_mean(op.sizes, in[op.at.rho][k]));
    const float shift = std::copysign(lift, in[op.at.sigma][k]);
    for (float& value : in[op.at.gamma].subspan(k * sites, sites)) value += shift;
  }
}

void generate(const Update& op, gh::Inputs& in) {
  for (const Reals input : {op.x, op.y.before}) {
    fill_normal(in, input);
    vary_finite(in, input);
  }
}

void generate(const Kinetic& op, gh::Inputs& in) {
  fill_normal(in, op.momentum);
  vary_finite(in, op.momentum);
}

void generate(const Trajectory& op, gh::Inputs& in) {
  const bool is_spike = wants_spike(in, op.has_own_arrays);
  generate(static_cast<const Posterior&>(op), in);
  fill_mass(op, in, op.mass);
  fill_normal(in, op.momentum.gamma);
  std::size_t scalar = 0;
  for (const Reals block : {op.momentum.beta, op.momentum.sigma, op.momentum.rho}) {
    fill_normal(in, block);
    for (float& value : in[block]) value *= std::sqrt(in[op.mass][scalar++]);
  }
  if (is_spike) start_at_huge_intensity(op, in);
}

void generate(const RandomEffects& op, gh::Inputs& in) {
  const bool is_spike = wants_spike(in, op.has_own_studies);
  fill_studies(op, in);
  fill_normal(in, op.field);
  fill_coefficients(op, in, op.beta, op.sigma);
  if (is_spike) shrink_mask(op, in);
}

void generate(const Accumulate& op, gh::Inputs& in) {
  fill_normal(in, op.field);
  fill_coefficients(op, in, op.beta, op.sigma);
  fill_between(in, op.sum.before, -1000, 1000);
  fill_between(in, op.sum_of_squares.before, 0, 1e4);
  vary_finite(in, op.field);
  vary_finite(in, op.sum.before);
  vary_finite(in, op.sum_of_squares.before, {.low = 0});
}

void generate(const Chain& op, gh::Inputs& in) {
  generate(static_cast<const Posterior&>(op), in);
  fill_mass(op, in, op.mass);
  fill_between(in, op.alpha, 1, 1);
  in[op.seed][0] = in.random(op.seed).bits() ^ (op.folder ? op.folder->read_seed() : 0);
  if (op.has_truth) simulate_foci(op, in);
}

}  // namespace hmc

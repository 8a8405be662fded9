#include "plugins/hmc/operation/synthetic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "plugins/hmc/check/reference_inputs.hpp"

namespace hmc {
namespace {

unsigned mask_volume(const Sizes& sizes) {
  if (sizes.foci == 0) return 0;
  return static_cast<unsigned>(gh::ceil_div(std::size_t{216'040} * sizes.box.volume(), 425'040));
}

// The voxels of an ellipsoid in the middle of the box.
std::vector<unsigned> ellipsoid(const Sizes& sizes) {
  std::vector<std::pair<double, unsigned>> by_radius;
  for (unsigned v = 0; v < sizes.box.volume(); ++v) {
    const auto [x, y, z] = sizes.box.voxel(v);
    const auto square = [](double at, double extent) {
      return std::pow((at + 0.5) / extent - 0.5, 2);
    };
    by_radius.emplace_back(square(x, sizes.box.x) + square(y, sizes.box.y) + square(z, sizes.box.z),
                           v);
  }
  std::ranges::sort(by_radius);
  std::vector<unsigned> voxels(mask_volume(sizes));
  for (std::size_t i = 0; i < voxels.size(); ++i) voxels[i] = by_radius[i].second;
  return voxels;
}

// Two complementary indicators, then standard normals. The studies of a publication share the first
// three, so that there are as many distinct spatial effects as publications.
void generate_covariates(const Model& model, const gh::Inputs& in) {
  const Sizes& sizes = model.sizes;
  gh::Random random = in.random(model.z);
  double shared = 0;
  for (unsigned i = 0; i < sizes.studies; ++i) {
    const auto p = static_cast<std::int32_t>(std::size_t{i} * sizes.publications / sizes.studies);
    in[model.publication][i] = p;
    if (i == 0 || in[model.publication][i - 1] != p) shared = random.normal();
    const bool is_first_kind = sizes.covariates == 1 || p % 3 != 1;
    const std::array first{is_first_kind ? 1.0 : 0.0, is_first_kind ? 0.0 : 1.0, shared};
    for (unsigned j = 0; j < sizes.covariates; ++j) {
      in[model.z][i * sizes.covariates + j] =
          static_cast<float>(j < 3 ? first[j] : random.normal());
    }
  }
}

void place_focus(const Model& model, const gh::Inputs& in, std::size_t focus, Voxel at,
                 std::size_t study) {
  const std::array<std::size_t, 4> row{at.x, at.y, at.z, study};
  for (std::size_t c = 0; c < 4; ++c)
    in[model.foci][4 * focus + c] = static_cast<std::int32_t>(row[c]);
}

// Picks an index with a probability proportional to its weight, given the weights' prefix sums.
std::size_t pick(const ref::Reals& running_sums, double uniform) {
  return std::ranges::lower_bound(running_sums, uniform * running_sums.back()) -
         running_sums.begin();
}

ref::Point draw_truth(const Sizes& sizes, gh::Random& random) {
  ref::Point truth{ref::Reals(sizes.stack()), {}, {}, {}};
  for (double& value : truth.gamma) value = random.normal();
  for (unsigned j = 0; j < sizes.covariates; ++j) truth.beta.push_back(random.uniform(-0.3, 0.3));
  for (unsigned k = 0; k < sizes.fields; ++k) {
    truth.sigma.push_back(k < 2 ? random.uniform(0.6, 1) : random.uniform(0.3, 0.5));
    truth.rho.push_back(random.uniform(rho_min, rho_max));
  }
  return truth;
}

}  // namespace

void generate_studies(const Model& model, const gh::Inputs& in) {
  const Sizes& sizes = model.sizes;
  const std::vector<unsigned> voxels = ellipsoid(sizes);
  const std::span<std::uint8_t> mask = in[model.mask];  // this marks even an empty mask as filled
  for (const unsigned v : voxels) mask[v] = 1;
  generate_covariates(model, in);
  gh::Random random = in.random(model.foci);
  for (unsigned focus = 0; focus < sizes.foci; ++focus) {
    const Voxel at = sizes.box.voxel(voxels[random.bits() % voxels.size()]);
    place_focus(model, in, focus, at,
                focus < sizes.studies ? focus : random.bits() % sizes.studies);
  }
}

double even_intercept(const Sizes& sizes) {
  if (sizes.foci == 0) return 0;
  return std::log(sizes.foci / (sizes.voxel_volume() * sizes.studies * mask_volume(sizes)));
}

// It is the root of the correlation's sum over the grid, which is nearly a Gaussian integral.
double gain_of_the_mean(const Sizes& sizes, double rho) {
  const double integral = std::pow(100 * std::numbers::pi / rho, 1.5) / sizes.voxel_volume();
  return std::sqrt(std::clamp<double>(integral, 1, sizes.sites()));
}

void simulate_foci(const Chain& chain, const gh::Inputs& in) {
  const Sizes& sizes = chain.sizes;
  const ref::Data data = data_of(chain, in);
  gh::Random random = in.random(chain.true_scalars);
  ref::Point truth = draw_truth(sizes, random);
  ref::Reals alpha(sizes.publications);
  for (double& value : alpha) {  // a sum of phi exponentials
    for (int term = 0; term < phi; ++term) value -= std::log(1 - random.uniform()) / phi;
  }

  ref::Posterior posterior{data};
  ref::Noise none;
  const ref::Evaluation& here = refusing_bad_grids(
      [&]() -> const ref::Evaluation& { return posterior.evaluate(truth, alpha, none); });
  ref::Reals by_study = here.expected;
  for (unsigned i = 0; i < sizes.studies; ++i) by_study[i] *= alpha[data.publication[i]];
  std::partial_sum(by_study.begin(), by_study.end(), by_study.begin());
  std::vector<unsigned> counts(sizes.studies);
  for (unsigned focus = 0; focus < sizes.foci; ++focus) ++counts[pick(by_study, random.uniform())];

  std::size_t focus = 0;
  ref::Reals by_voxel(data.mask.size());
  for (unsigned i = 0; i < sizes.studies; ++i) {
    gh::parallel_for(by_voxel.size(), [&](std::size_t v) {
      by_voxel[v] =
          std::exp(ref::spatial_effect(data, truth.sigma, here.fields.values, i, data.mask[v]));
    });
    std::partial_sum(by_voxel.begin(), by_voxel.end(), by_voxel.begin());
    for (unsigned n = 0; n < counts[i]; ++n) {
      const auto voxel = static_cast<unsigned>(data.mask[pick(by_voxel, random.uniform())]);
      place_focus(chain, in, focus++, sizes.box.voxel(voxel), i);
    }
  }

  // The true intercepts are those at which this many foci are expected.
  for (unsigned j = 0; j < std::min(sizes.covariates, 2U); ++j) {
    truth.beta[j] += std::log(sizes.foci / by_study.back());
  }
  std::ranges::copy(ref::scalars_of(truth), in[chain.true_scalars].begin());
  std::ranges::copy(ref::coefficient_maps(truth.beta, truth.sigma, here.fields.values, false),
                    in[chain.true_maps].begin());
}

}  // namespace hmc

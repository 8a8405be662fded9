#include "references/hmc/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gpuharness/parallel.hpp"

namespace references::hmc {
namespace {

double voxel_volume(const Data& data) { return std::pow(data.grid.spacing, 3); }

}  // namespace

double sum_of_squares(const Reals& values) {
  constexpr std::size_t grain = 1 << 14;
  Reals parts(values.size() / grain + 1);
  gh::parallel_ranges(values.size(), grain, [&](std::size_t begin, std::size_t end) {
    parts[begin / grain] =
        std::inner_product(&values[begin], values.data() + end, &values[begin], 0.0);
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

double spatial_effect(const Data& data, const Reals& sigma, const Reals& field, std::size_t study,
                      std::size_t site) {
  double effect = 0;
  for (std::size_t k = 0; k < data.fields; ++k) {
    effect += data.z[study * data.covariates + k] * sigma[k] * field[k * data.sites() + site];
  }
  return effect;
}

double linear_predictor(const Data& data, const Reals& beta, std::size_t study) {
  return std::inner_product(beta.begin(), beta.end(), &data.z[study * data.covariates], 0.0);
}

double study_level(const Data& data, const Reals& beta, std::size_t study) {
  return voxel_volume(data) * std::exp(linear_predictor(data, beta, study));
}

Conditionals alpha_conditionals(const Data& data, const Reals& expected) {
  Conditionals of{Reals(data.publications, effect_precision),
                  Reals(data.publications, effect_precision)};
  for (const Focus& focus : data.foci) ++of.shape[data.publication[focus.study]];
  for (std::size_t i = 0; i < data.studies(); ++i) of.rate[data.publication[i]] += expected[i];
  return of;
}

Posterior::Posterior(const Data& data)
    : data_{data}, covariance_{data.grid}, roots_(data.fields), spectrum_(data.sites()) {
  result_.field.resize(data.fields * data.sites());
  result_.field_slope.resize(data.fields * data.sites());
}

const Evaluation& Posterior::fields(const Point& at, const Extents& wanted, Noise& noise) {
  const std::size_t sites = data_.sites();
  for (std::size_t k = 0; k < data_.fields; ++k) {
    roots_[k] = covariance_.roots(at.rho[k], noise);
    gh::parallel_for(sites, [&](std::size_t v) { spectrum_[v] = at.gamma[k * sites + v]; });
    covariance_.to_spectrum(spectrum_, data_.grid.extents, noise);
    covariance_.from_spectrum(spectrum_, roots_[k].root, {&result_.field[k * sites], sites}, wanted,
                              noise);
    covariance_.from_spectrum(spectrum_, roots_[k].slope, {&result_.field_slope[k * sites], sites},
                              wanted, noise);
  }
  return result_;
}

const Evaluation& Posterior::evaluate(const Point& at, const Reals& alpha, Noise& noise) {
  fields(at, data_.box, noise);
  Reals levels(data_.studies());
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = linear_predictor(data_, at.beta, i);
  noise.scatter(levels, 2);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = voxel_volume(data_) * alpha[data_.publication[i]] * std::exp(levels[i]);
  }
  noise.scatter_and_bias(levels, 4);

  Reals residual = integrate(at, levels);  // -Q so far, for each field and voxel of the mask
  noise.scatter(residual, 8);
  Point& gradient = result_.gradient;
  gradient.beta = at.beta;
  for (double& it : gradient.beta) it *= -prior_precision;
  result_.log_likelihood = 0;

  for (std::size_t i = 0; i < data_.studies(); ++i) {
    const double count = result_.expected[i];
    result_.log_likelihood -= count;
    for (std::size_t j = 0; j < data_.covariates; ++j) {
      gradient.beta[j] -= data_.z[i * data_.covariates + j] * count;
    }
    result_.expected[i] /= alpha[data_.publication[i]];
  }
  for (const auto& [site, i] : data_.foci) {
    result_.log_likelihood += linear_predictor(data_, at.beta, i) +
                              spatial_effect(data_, at.sigma, result_.field, i, site);
    const std::size_t voxel = std::ranges::lower_bound(data_.mask, site) - data_.mask.begin();
    for (std::size_t j = 0; j < data_.covariates; ++j) {
      const double z = data_.z[i * data_.covariates + j];
      gradient.beta[j] += z;
      if (j < data_.fields) residual[j * data_.mask.size() + voxel] += z;
    }
  }
  // Each voxel's term may be rounded to float32, and those errors add up like a random walk.
  double squares = sum_of_squares(at.gamma);
  noise.scatter({&squares, 1}, 8 / std::sqrt(static_cast<double>(data_.sites())));
  result_.log_posterior =
      result_.log_likelihood - squares / 2 -
      prior_precision * (sum_of_squares(at.beta) + sum_of_squares(at.sigma)) / 2;

  gradient.gamma.resize(at.gamma.size());
  gradient.sigma.resize(data_.fields);
  gradient.rho.resize(data_.fields);
  for (std::size_t k = 0; k < data_.fields; ++k) differentiate_field(at, k, residual, noise);
  return result_;
}

// Returns -Q, and leaves Lambda in `expected`.
Reals Posterior::integrate(const Point& at, const Reals& levels) {
  constexpr std::size_t grain = 512;
  const std::size_t voxels = data_.mask.size();
  const std::size_t studies = data_.studies();
  Reals residual(data_.fields * voxels);
  Reals parts((voxels / grain + 1) * studies);
  gh::parallel_ranges(voxels, grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < studies; ++i) {
      double count = 0;
      for (std::size_t voxel = begin; voxel < end; ++voxel) {
        const double m = levels[i] * std::exp(spatial_effect(data_, at.sigma, result_.field, i,
                                                             data_.mask[voxel]));
        count += m;
        for (std::size_t k = 0; k < data_.fields; ++k) {
          residual[k * voxels + voxel] -= data_.z[i * data_.covariates + k] * m;
        }
      }
      parts[begin / grain * studies + i] = count;
    }
  });
  result_.expected.assign(studies, 0);
  for (std::size_t i = 0; i < parts.size(); ++i) result_.expected[i % studies] += parts[i];
  return residual;
}

void Posterior::differentiate_field(const Point& at, std::size_t k, const Reals& residual,
                                    Noise& noise) {
  const std::size_t first = k * data_.sites();
  const std::span<double> by_gamma{&result_.gradient.gamma[first], data_.sites()};
  gh::parallel_for(by_gamma.size(), [&](std::size_t v) { by_gamma[v] = 0; });
  double with_field = 0;
  double with_slope = 0;
  for (std::size_t voxel = 0; voxel < data_.mask.size(); ++voxel) {
    const std::size_t v = data_.mask[voxel];
    by_gamma[v] = residual[k * data_.mask.size() + voxel];
    with_field += by_gamma[v] * result_.field[first + v];
    with_slope += by_gamma[v] * result_.field_slope[first + v];
  }
  result_.gradient.sigma[k] = with_field - prior_precision * at.sigma[k];
  result_.gradient.rho[k] = at.sigma[k] * with_slope;

  covariance_.to_spectrum(by_gamma, data_.box, noise);
  covariance_.from_spectrum(by_gamma, roots_[k].root, by_gamma, data_.grid.extents, noise);
  gh::parallel_for(by_gamma.size(), [&](std::size_t v) {
    by_gamma[v] = at.sigma[k] * by_gamma[v] - at.gamma[first + v];
  });
}

}  // namespace references::hmc

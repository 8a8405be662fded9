#include "references/hmc/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "gpuharness/parallel.hpp"

namespace references::hmc {
namespace {

double voxel_volume(const Data& data) { return std::pow(data.grid.spacing, 3); }

void copy_corner(const Reals& grid, const Extents& extents, const Extents& corner, double* to) {
  gh::parallel_for(corner[1] * corner[2], [&](std::size_t line) {
    std::copy_n(&grid[index_of({0, line % corner[1], line / corner[1]}, extents)], corner[0],
                to + line * corner[0]);
  });
}

void add_multiple(double* to, double factor, const double* from, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) to[i] += factor * from[i];
}

}  // namespace

double sum_of_squares(Values values) {
  constexpr std::size_t grain = 1 << 14;
  Reals parts(values.size() / grain + 1);
  gh::parallel_ranges(values.size(), grain, [&](std::size_t begin, std::size_t end) {
    double sum = 0;
    for (std::size_t i = begin; i < end; ++i) sum += values[i] * values[i];
    parts[begin / grain] = sum;
  });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

double spatial_effect(const Data& data, const Reals& sigma, const Reals& field, std::size_t study,
                      std::size_t voxel) {
  double effect = 0;
  for (std::size_t k = 0; k < data.fields; ++k) {
    effect += data.z[study * data.covariates + k] * sigma[k] * field[k * data.voxels() + voxel];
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
    : data_{data},
      covariance_{data.grid},
      roots_(data.fields),
      spectrum_(data.sites()),
      grid_(data.sites()) {}

void Posterior::find_fields(const Position& at, const Extents& wanted, Noise& noise,
                            Fields& fields) {
  const std::size_t sites = data_.sites();
  const auto convolve = [&](const Reals& factor, std::size_t k, Reals& stack) {
    covariance_.from_spectrum(spectrum_, factor, grid_, wanted, noise);
    stack.resize(data_.fields * volume(wanted));
    copy_corner(grid_, data_.grid.extents, wanted, &stack[k * volume(wanted)]);
  };
  for (std::size_t k = 0; k < data_.fields; ++k) {
    Roots roots = covariance_.roots(at.rho[k], noise);
    gh::parallel_for(sites, [&](std::size_t v) { spectrum_[v] = at.gamma[k * sites + v]; });
    covariance_.to_spectrum(spectrum_, data_.grid.extents, noise);
    convolve(roots.root, k, fields.values);
    convolve(roots.slope, k, fields.slopes);
    roots_[k] = std::move(roots.root);
  }
}

const Evaluation& Posterior::evaluate(const Position& at, const Reals& alpha, Noise& noise) {
  find_fields(at, data_.box, noise, result_.fields);
  Reals levels(data_.studies());
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = linear_predictor(data_, at.beta, i);
  noise.add_rounding(levels, 2);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = voxel_volume(data_) * alpha[data_.publication[i]] * std::exp(levels[i]);
  }
  noise.add_rounding_and_bias(levels, 4);

  integrate(at, levels);
  noise.add_rounding(residual_, 8);
  beta_gradient_ = at.beta;
  for (double& value : beta_gradient_) value *= -prior_precision;
  result_.log_likelihood = 0;

  for (std::size_t i = 0; i < data_.studies(); ++i) {
    const double count = result_.expected[i];
    result_.log_likelihood -= count;
    for (std::size_t j = 0; j < data_.covariates; ++j) {
      beta_gradient_[j] -= data_.z[i * data_.covariates + j] * count;
    }
    result_.expected[i] /= alpha[data_.publication[i]];
  }
  for (const auto& [voxel, i] : data_.foci) {
    result_.log_likelihood += linear_predictor(data_, at.beta, i) +
                              spatial_effect(data_, at.sigma, result_.fields.values, i, voxel);
    const std::size_t place = std::ranges::lower_bound(data_.mask, voxel) - data_.mask.begin();
    for (std::size_t j = 0; j < data_.covariates; ++j) {
      const double z = data_.z[i * data_.covariates + j];
      beta_gradient_[j] += z;
      if (j < data_.fields) residual_[j * data_.mask.size() + place] += z;
    }
  }
  // Each voxel's term may be rounded to float32, and those errors add up like a random walk.
  double squares = sum_of_squares(at.gamma);
  noise.add_rounding({&squares, 1}, 8 / std::sqrt(static_cast<double>(data_.sites())));
  result_.log_posterior =
      result_.log_likelihood - squares / 2 -
      prior_precision * (sum_of_squares(at.beta) + sum_of_squares(at.sigma)) / 2;
  return result_;
}

// Leaves -Q in the residual, and Lambda in `expected`.
void Posterior::integrate(const Position& at, const Reals& levels) {
  constexpr std::size_t grain = 512;
  const std::size_t voxels = data_.mask.size();
  const std::size_t studies = data_.studies();
  residual_.assign(data_.fields * voxels, 0);
  Reals parts((voxels / grain + 1) * studies);
  gh::parallel_ranges(voxels, grain, [&](std::size_t begin, std::size_t end) {
    const std::size_t length = end - begin;
    Reals effects(data_.fields * length);  // sigma u, for each field
    for (std::size_t j = 0; j < effects.size(); ++j) {
      const std::size_t k = j / length;
      effects[j] =
          at.sigma[k] * result_.fields.values[k * data_.voxels() + data_.mask[begin + j % length]];
    }
    Reals m(length);
    for (std::size_t i = 0; i < studies; ++i) {
      const double* z = &data_.z[i * data_.covariates];
      std::ranges::fill(m, 0);
      for (std::size_t k = 0; k < data_.fields; ++k)
        add_multiple(m.data(), z[k], &effects[k * length], length);
      double count = 0;
      for (double& value : m) count += value = levels[i] * std::exp(value);
      for (std::size_t k = 0; k < data_.fields; ++k)
        add_multiple(&residual_[k * voxels + begin], -z[k], m.data(), length);
      parts[begin / grain * studies + i] = count;
    }
  });
  result_.expected.assign(studies, 0);
  for (std::size_t i = 0; i < parts.size(); ++i) result_.expected[i % studies] += parts[i];
}

void Posterior::differentiate(const Position& at, Noise& noise, Point& gradient) const {
  gradient.gamma.resize(at.gamma.size());
  gradient.beta = beta_gradient_;
  gradient.sigma.resize(data_.fields);
  gradient.rho.resize(data_.fields);
  for (std::size_t k = 0; k < data_.fields; ++k) differentiate_field(at, k, noise, gradient);
}

void Posterior::differentiate_field(const Position& at, std::size_t k, Noise& noise,
                                    Point& gradient) const {
  const std::size_t first = k * data_.sites();
  const std::span<double> gamma_gradient{&gradient.gamma[first], data_.sites()};
  gh::parallel_for(gamma_gradient.size(), [&](std::size_t v) { gamma_gradient[v] = 0; });
  double with_field = 0;
  double with_slope = 0;
  for (std::size_t place = 0; place < data_.mask.size(); ++place) {
    const std::size_t voxel = data_.mask[place];
    const double residual = residual_[k * data_.mask.size() + place];
    gamma_gradient[data_.site_of(voxel)] = residual;
    with_field += residual * result_.fields.values[k * data_.voxels() + voxel];
    with_slope += residual * result_.fields.slopes[k * data_.voxels() + voxel];
  }
  gradient.sigma[k] = with_field - prior_precision * at.sigma[k];
  gradient.rho[k] = at.sigma[k] * with_slope;

  covariance_.to_spectrum(gamma_gradient, data_.box, noise);
  covariance_.from_spectrum(gamma_gradient, roots_[k], gamma_gradient, data_.grid.extents, noise);
  gh::parallel_for(gamma_gradient.size(), [&](std::size_t v) {
    gamma_gradient[v] = at.sigma[k] * gamma_gradient[v] - at.gamma[first + v];
  });
}

}  // namespace references::hmc

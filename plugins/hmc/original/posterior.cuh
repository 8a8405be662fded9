// The published log posterior and gradient. The host finishes every sum.
#pragma once

#include <map>

#include "plugins/hmc/operation/design.hpp"
#include "plugins/hmc/original/covariance.cuh"

namespace hmc::original {

class StudyRecords {
 public:
  StudyRecords(const Design& of, const gh::Setup& setup)
      : design{of}, sums_{setup.scratch<double>(of.sizes.studies)} {
    const Sizes& sizes = design.sizes;
    std::vector<float> volume(sizes.sites());
    for (const unsigned site : design.mask) volume[site] = static_cast<float>(sizes.voxel_volume());
    std::vector<float> records;
    for (unsigned i = 0; i < sizes.studies; ++i) {
      records.push_back(0);
      for (unsigned j = 0; j < sizes.covariates; ++j) records.push_back(design.covariate(i, j));
      records.push_back(0);
    }
    lattice = {sizes, Queue::upload(setup, volume), Queue::upload(setup, focus_sums()),
               Queue::upload(setup, records)};
  }

  // Lambda_i / alpha_p(i)
  std::vector<double> expected(const Queue& queue, const float* beta, const float* sigma,
                               const float* field) const {
    const Sizes& sizes = design.sizes;
    queue.run("rfxSum", kernels::rfxSum, by_study, lattice, sigma, field, sums_);
    std::vector<double> counts = queue.fetch(sums_, sizes.studies);
    const std::vector<float> coefficients = queue.fetch(beta, sizes.covariates);
    for (unsigned i = 0; i < sizes.studies; ++i) {
      double predictor = 0;
      for (unsigned j = 0; j < sizes.covariates; ++j) {
        predictor += double{design.covariate(i, j)} * coefficients[j];
      }
      counts[i] *= sizes.voxel_volume() * std::exp(predictor);
    }
    return counts;
  }

  Design design;
  Lattice lattice{};

 private:
  // For each field and site, the sum of the covariate over the foci at that site. The sums in
  // double are kept in a map, because a whole stack of doubles would take twice the memory of the
  // fields.
  [[nodiscard]] std::vector<float> focus_sums() const {
    const Sizes& sizes = design.sizes;
    std::vector<float> stack(sizes.stack());
    for (unsigned k = 0; k < sizes.fields; ++k) {
      std::map<unsigned, double> sums;
      for (const Focus& focus : design.foci) sums[focus.site] += design.covariate(focus.study, k);
      for (const auto& [site, sum] : sums) {
        stack[k * sizes.sites() + site] = static_cast<float>(sum);
      }
    }
    return stack;
  }

  double* sums_;
};

class PosteriorKernels {
 public:
  PosteriorKernels(const Design& design, const gh::Setup& setup)
      : sizes{design.sizes},
        studies{design, setup},
        field{setup.scratch<float>(sizes.stack())},
        slope{setup.scratch<float>(sizes.stack())},
        partials{setup.scratch<double>(sizes.scalars() * sum_blocks)},
        covariance_{sizes, setup},
        blas_{setup},
        focus_totals_{design.focus_totals()},
        z_{Queue::upload(setup, design.z)},
        publication_{Queue::upload(setup, design.publication)},
        predictors_{setup.scratch<float>(sizes.studies)},
        by_site_{setup.scratch<float>(sizes.sites() * sizes.covariates)} {}

  void set_alpha(const Queue& queue, const float* alpha) const {
    queue.run("SaveRFX", kernels::SaveRFX, by_study, studies.lattice, publication_, alpha);
  }

  // Call this before log_posterior or gradient, with the same point.
  void prepare(const Queue& queue, const Point<const float*>& at) const {
    covariance_.make_fields(queue, at.rho, at.gamma, field, slope);
    queue.stage("sgemv",
                [&] { blas_.gemv(sizes.studies, sizes.covariates, z_, at.beta, predictors_); });
    queue.wait();
    queue.run("SendToCovariates", kernels::SendToCovariates, by_study, studies.lattice,
              predictors_);
    queue.wait();
  }

  double log_posterior(const Queue& queue, const Point<const float*>& at) const {
    queue.run("LikFirst", is_narrow() ? kernels::LikFirst<4> : kernels::LikFirst<max_covariates>,
              covering(sizes.sites()), studies.lattice, at.gamma, at.sigma, field, by_site_);
    queue.run("LikSecond", kernels::LikSecond, summing, sizes.sites(), by_site_, partials);
    double sum = queue.totals(partials, 1)[0] + log_scalar_prior(queue, at);
    const std::vector<float> beta = queue.fetch(at.beta, sizes.covariates);
    for (unsigned j = 0; j < sizes.covariates; ++j) sum += focus_totals_[j] * beta[j];
    return sum;
  }

  void gradient(const Queue& queue, const Point<const float*>& at, const Point<float*>& out) const {
    const Lattice& lattice = studies.lattice;
    queue.run("GradFirst", is_narrow() ? kernels::GradFirst<4> : kernels::GradFirst<max_covariates>,
              covering(sizes.sites()), lattice, at.sigma, field, by_site_, covariance_.small);
    queue.wait();
    covariance_.gamma_gradient(queue, at.gamma, out.gamma);

    double* const for_sigma = partials + sizes.first_sigma() * sum_blocks;
    double* const for_rho = partials + sizes.first_rho() * sum_blocks;
    queue.run("GradSigma", is_narrow() ? kernels::GradSigma<4> : kernels::GradSigma<max_fields>,
              summing, lattice, by_site_, field, for_sigma);
    queue.run("GradBeta", is_narrow() ? kernels::GradBeta<4> : kernels::GradBeta<max_covariates>,
              summing, sizes, by_site_, partials);
    queue.run("GradRho", is_narrow() ? kernels::GradRho<4> : kernels::GradRho<max_fields>, summing,
              lattice, by_site_, slope, for_rho);
    queue.wait();
    finish_scalars(queue, at, out);
  }

  double log_scalar_prior(const Queue& queue, const Point<const float*>& at) const {
    double squares = 0;
    for (const double value : queue.fetch(at.beta, sizes.covariates)) squares += value * value;
    for (const double value : queue.fetch(at.sigma, sizes.fields)) squares += value * value;
    return -tau * squares / 2;
  }

  Sizes sizes;
  StudyRecords studies;
  float* field;
  float* slope;
  double* partials;

 private:
  [[nodiscard]] bool is_narrow() const { return sizes.covariates <= 4; }

  void finish_scalars(const Queue& queue, const Point<const float*>& at,
                      const Point<float*>& out) const {
    const auto sums = [&](unsigned first, unsigned count) {
      return queue.totals(partials + first * sum_blocks, count);
    };
    const std::vector<double> q = sums(0, sizes.covariates);
    const std::vector<double> with_field = sums(sizes.first_sigma(), sizes.fields);
    const std::vector<double> with_slope = sums(sizes.first_rho(), sizes.fields);
    std::vector<float> beta = queue.fetch(at.beta, sizes.covariates);
    std::vector<float> sigma = queue.fetch(at.sigma, sizes.fields);
    std::vector<float> rho(sizes.fields);
    for (unsigned j = 0; j < sizes.covariates; ++j) {
      beta[j] = static_cast<float>(focus_totals_[j] - q[j] - tau * beta[j]);
    }
    for (unsigned k = 0; k < sizes.fields; ++k) {
      rho[k] = static_cast<float>(sigma[k] * with_slope[k]);
      sigma[k] = static_cast<float>(with_field[k] - tau * sigma[k]);
    }
    queue.send(out.beta, beta.data(), beta.size());
    queue.send(out.sigma, sigma.data(), sigma.size());
    queue.send(out.rho, rho.data(), rho.size());
  }

  Covariance covariance_;
  Blas blas_;
  std::vector<double> focus_totals_;
  const float* z_;
  const unsigned* publication_;
  float* predictors_;
  float* by_site_;
};

}  // namespace hmc::original

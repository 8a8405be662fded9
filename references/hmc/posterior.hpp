// The log posterior and its gradient, in real space, study by study and focus by focus.
#pragma once

#include "references/hmc/covariance.hpp"

namespace references::hmc {

inline constexpr double prior_precision = 0.001;  // tau, of each beta and sigma
inline constexpr double effect_precision = 10;    // phi: alpha is Gamma(phi, phi)
inline constexpr double min_rho = 0.35;
inline constexpr double max_rho = 2;

double sum_of_squares(Values values);

// Sum over the fields of z_ik sigma_k u_k(voxel), for fields on the box.
double spatial_effect(const Data& data, const Reals& sigma, const Reals& field, std::size_t study,
                      std::size_t voxel);

// z_i . beta
double linear_predictor(const Data& data, const Reals& beta, std::size_t study);

// A exp(z_i . beta)
double study_level(const Data& data, const Reals& beta, std::size_t study);

// The conditional Gamma distribution of each alpha.
struct Conditionals {
  Reals shape;
  Reals rate;
};

// `expected` holds each study's expected count as it would be with alpha = 1.
Conditionals alpha_conditionals(const Data& data, const Reals& expected);

// On a corner of the grid, one field after another.
struct Fields {
  Reals values;  // u
  Reals slopes;  // du / d rho
};

struct Evaluation {
  Fields fields;   // on the box
  Reals expected;  // Lambda_i / alpha_p(i)
  double log_likelihood{};
  double log_posterior{};
};

class Posterior {
 public:
  explicit Posterior(const Data& data);

  void find_fields(const Position& at, const Extents& wanted, Noise& noise, Fields& fields);

  // What it returns is overwritten by the next call.
  const Evaluation& evaluate(const Position& at, const Reals& alpha, Noise& noise);

  // `at` must be the position of the last call to `evaluate`.
  void differentiate(const Position& at, Noise& noise, Point& gradient) const;

  [[nodiscard]] const Data& data() const { return data_; }

 private:
  void integrate(const Position& at, const Reals& levels);
  void differentiate_field(const Position& at, std::size_t k, Noise& noise, Point& gradient) const;

  const Data& data_;
  Covariance covariance_;
  std::vector<Reals> roots_;  // of each field
  Reals spectrum_;
  Reals grid_;
  Reals residual_;       // for each field and voxel of the mask
  Reals beta_gradient_;  // the gradient in beta
  Evaluation result_;
};

}  // namespace references::hmc

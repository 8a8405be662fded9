// The log posterior and its gradient, in real space, study by study and focus by focus.
#pragma once

#include "references/hmc/covariance.hpp"

namespace references::hmc {

inline constexpr double prior_precision = 0.001;  // tau, of each beta and sigma
inline constexpr double effect_precision = 10;    // phi: alpha is Gamma(phi, phi)
inline constexpr double least_rho = 0.35;
inline constexpr double greatest_rho = 2;

double sum_of_squares(const Reals& values);

// Sum over the fields of z_ik sigma_k u_k(site).
double spatial_effect(const Data& data, const Reals& sigma, const Reals& field, std::size_t study,
                      std::size_t site);

// z_i . beta
double linear_predictor(const Data& data, const Reals& beta, std::size_t study);

// A exp(z_i . beta)
double study_level(const Data& data, const Reals& beta, std::size_t study);

// The Gamma distribution of each alpha, given the rest.
struct Conditionals {
  Reals shape;
  Reals rate;
};

// `expected` holds each study's expected count as it would be with alpha = 1.
Conditionals alpha_conditionals(const Data& data, const Reals& expected);

struct Evaluation {
  Reals field;        // u, a grid for each field
  Reals field_slope;  // du / d rho
  Reals expected;     // Lambda_i / alpha_p(i)
  double log_likelihood{};
  double log_posterior{};
  Point gradient;
};

// What a call returns is overwritten by the next.
class Posterior {
 public:
  explicit Posterior(const Data& data);

  // Finds the two stacks of fields alone, in the corner `wanted`.
  const Evaluation& fields(const Point& at, const Extents& wanted, Noise& noise);

  // The fields are right within the box.
  const Evaluation& evaluate(const Point& at, const Reals& alpha, Noise& noise);

  [[nodiscard]] const Data& data() const { return data_; }

 private:
  Reals integrate(const Point& at, const Reals& levels);
  void differentiate_field(const Point& at, std::size_t k, const Reals& residual, Noise& noise);

  const Data& data_;
  Covariance covariance_;
  std::vector<Roots> roots_;
  Reals spectrum_;
  Evaluation result_;
};

}  // namespace references::hmc

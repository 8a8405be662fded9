// Functors on beta, sigma and rho, which stay on the device. Each item is one of these scalars.
#pragma once

#include "plugins/hmc/common/point_functors.hpp"
#include "plugins/hmc/common/spectral/spectrum_functors.hpp"

namespace hmc {

// The finished sums of one evaluation.
struct Terms {
  [[nodiscard]] GH_HOST_DEVICE double log_likelihood() const {
    double sum = -counts[sizes.covariates];
    for (unsigned j = 0; j < sizes.covariates; ++j) sum += scalars[j] * focus_totals[j];
    for (unsigned k = 0; k < sizes.fields; ++k)
      sum += scalars[sizes.first_sigma() + k] * at_foci[k];
    return sum;
  }

  [[nodiscard]] GH_HOST_DEVICE double log_scalar_prior() const {
    double squares = 0;
    for (unsigned i = 0; i < sizes.first_rho(); ++i) squares += double{scalars[i]} * scalars[i];
    return -tau * squares / 2;
  }

  // With `is_reversed` the overlaps are in KickAndDrift's order.
  [[nodiscard]] GH_HOST_DEVICE double gradient(unsigned i, bool is_reversed) const {
    if (i < sizes.covariates) return focus_totals[i] - counts[i] - tau * scalars[i];
    const unsigned k = (i - sizes.covariates) % sizes.fields;
    const double* pair = overlaps + 2 * (is_reversed ? sizes.fields - 1 - k : k);
    return i < sizes.first_rho() ? pair[0] / sizes.sites() - tau * scalars[i]
                                 : pair[1] / sizes.sites();
  }

  Sizes sizes;
  float* scalars;
  const double* focus_totals;
  const double* counts;
  const double* at_foci;
  const double* overlaps;
};

struct WriteLogPosterior : Terms {
  const double* gamma_squares;
  double* out;

  GH_HOST_DEVICE void operator()(unsigned /*only item*/) const {
    *out = log_likelihood() + log_scalar_prior() - *gamma_squares / 2;
  }
};

struct WriteGradient : Terms {
  Point<float*> out;

  GH_HOST_DEVICE void operator()(unsigned i) const {
    scalar_of(out, sizes, i) = static_cast<float>(gradient(i, false));
  }
};

struct MoveScalars : Terms {
  const float* epsilon;
  StepFractions fractions;
  const float* mass;
  float* momenta;

  GH_HOST_DEVICE void operator()(unsigned i) const {
    double momentum = momenta[i] + fractions.kick * *epsilon * gradient(i, true);
    double value = scalars[i] + fractions.drift * *epsilon * momentum / mass[i];
    if (value != scalars[i] && i >= sizes.first_rho() && reflect(value)) momentum = -momentum;
    scalars[i] = static_cast<float>(value);
    momenta[i] = static_cast<float>(momentum);
  }
};

struct WriteEnergy : Terms {
  const double* norms;  // SpectralNorms, for each field
  const float* mass;
  const float* momenta;
  Energy* out;

  GH_HOST_DEVICE void operator()(unsigned /*only item*/) const {
    double twice = 0;
    for (unsigned k = 0; k < sizes.fields; ++k) twice += norms[k] / sizes.sites();
    for (unsigned i = 0; i < sizes.scalars(); ++i)
      twice += double{momenta[i]} * momenta[i] / mass[i];
    *out = {twice / 2 - log_likelihood() - log_scalar_prior(), log_likelihood()};
  }
};

}  // namespace hmc

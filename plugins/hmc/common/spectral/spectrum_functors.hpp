// Functors on half spectra. Each item is one frequency of the octant. It owns its four mirror
// images in y and z, which have the same root, and issues all their loads together.
#pragma once

#include "plugins/hmc/common/device/totals.hpp"
#include "plugins/hmc/common/spectral/eigen_table.hpp"

namespace hmc {

using Quartet = std::array<Complex, 4>;

// The four mirror images of a frequency. If two coincide, both get the same value and half the
// weight.
class Images {
 public:
  GH_HOST_DEVICE Images(Extents grid, unsigned field, unsigned place) {
    const Extents half = grid.half_spectrum();
    const auto [x, y, z] = grid.octant().voxel(place);
    const unsigned other_y = y == 0 ? 0 : grid.y - y;
    const unsigned other_z = z == 0 ? 0 : grid.z - z;
    for (unsigned i = 0; i < 4; ++i) {
      index_[i] =
          field * half.volume() + half.index({x, i % 2 == 0 ? y : other_y, i < 2 ? z : other_z});
    }
    weight_ = (x == 0 || 2 * x == grid.x ? 1.0F : 2.0F) * (y == other_y ? 0.5F : 1.0F) *
              (z == other_z ? 0.5F : 1.0F);
  }

  GH_HOST_DEVICE Quartet load(const Complex* spectra) const {
    return {spectra[index_[0]], spectra[index_[1]], spectra[index_[2]], spectra[index_[3]]};
  }

  GH_HOST_DEVICE void store(Complex* spectra, const Quartet& values, float factor = 1) const {
    for (unsigned i = 0; i < 4; ++i)
      spectra[index_[i]] = {factor * values[i].re, factor * values[i].im};
  }

  // These frequencies' part of V times the real-space inner product, by Parseval's theorem.
  template <class Real>
  [[nodiscard]] GH_HOST_DEVICE Real inner(const Quartet& a, const Quartet& b) const {
    Real sum = 0;
    for (unsigned i = 0; i < 4; ++i) sum += Real{a[i].re} * b[i].re + Real{a[i].im} * b[i].im;
    return weight_ * sum;
  }

 private:
  std::array<unsigned, 4> index_{};
  float weight_;
};

struct WriteRoots {
  EigenTable table;
  const float* rho;
  float* values;
  float* slopes;

  GH_HOST_DEVICE void operator()(unsigned item) const {
    const Root root = table.root(rho[item / table.places], item % table.places);
    values[item] = root.value;
    slopes[item] = root.slope;
  }
};

// Computes and stores the roots, and writes the spectrum of u or of du / d rho. Moves 3.25 stacks.
struct ApplyRoots {
  Extents grid;
  EigenTable table;
  const float* rho;
  const Complex* gamma;
  bool wants_slope;
  Root* roots;
  Complex* product;

  GH_HOST_DEVICE void operator()(unsigned item) const {
    const unsigned field = item / table.places;
    const Images images{grid, field, item % table.places};
    const Quartet values = images.load(gamma);
    const Root root = table.root(rho[field], item % table.places);
    roots[item] = root;
    images.store(product, values,
                 (wants_slope ? root.slope : root.value) / static_cast<float>(grid.volume()));
  }
};

// The inputs of the gradient. The functors that derive from this sum the overlaps V <R, u> and V
// sigma <R, du / d rho>.
struct ForceSpectra {
  Extents grid;
  const float* sigma;
  const Root* roots;
  Complex* residual;
  Complex* gamma;
};

// Turns the residual's spectrum into that of the likelihood's gradient.
struct SmoothResidual : ForceSpectra {
  GH_HOST_DEVICE Sums<2> operator()(unsigned field, unsigned place) const {
    const Images images{grid, field, place};
    const Quartet r = images.load(residual);
    const Root root = roots[field * grid.octant().volume() + place];
    const auto overlap = images.inner<float>(r, images.load(gamma));
    images.store(residual, r, sigma[field] * root.value / static_cast<float>(grid.volume()));
    return {root.value * overlap, sigma[field] * root.slope * overlap};
  }
};

// The fractions of the step size for a kick and for the drift after it.
struct StepFractions {
  float kick;
  float drift;
};

struct Kick {
  const float* epsilon;
  StepFractions fractions;
  Complex* momentum;
};

// Moves 5.25 stacks. It runs in reverse order, so it starts with the data that the transform left
// in the L2, and ends with the data that ApplyRoots reads first. Row r is therefore field K - 1 -
// r.
struct KickAndDrift : ForceSpectra, Kick {
  unsigned fields;

  GH_HOST_DEVICE Sums<2> operator()(unsigned row, unsigned item) const {
    const unsigned places = grid.octant().volume();
    const unsigned field = fields - 1 - row;
    const unsigned place = places - 1 - item;
    const Images images{grid, field, place};
    const Quartet r = images.load(residual);
    Quartet q = images.load(gamma);
    Quartet p = images.load(momentum);
    const Root root = roots[field * places + place];
    const float amplitude = sigma[field];
    const float kick = fractions.kick * *epsilon;
    const float drift = fractions.drift * *epsilon;

    const auto overlap = images.inner<float>(r, q);
    for (unsigned i = 0; i < 4; ++i) {
      p[i].re += kick * (amplitude * root.value * r[i].re - q[i].re);
      p[i].im += kick * (amplitude * root.value * r[i].im - q[i].im);
      q[i].re += drift * p[i].re;
      q[i].im += drift * p[i].im;
    }
    images.store(momentum, p);
    if (fractions.drift != 0) images.store(gamma, q);
    return {root.value * overlap, amplitude * root.slope * overlap};
  }
};

// Sums V times the squared norms of gamma and of its momentum.
struct SpectralNorms {
  Extents grid;
  const Complex* gamma;
  const Complex* momentum;

  GH_HOST_DEVICE Sums<1> operator()(unsigned field, unsigned place) const {
    const Images images{grid, field, place};
    const Quartet q = images.load(gamma);
    const Quartet p = images.load(momentum);
    return {images.inner<double>(q, q) + images.inner<double>(p, p)};
  }
};

// Prepares a spectrum for the unnormalised inverse transform.
struct Normalise {
  float sites;
  const Complex* from;
  Complex* to;

  GH_HOST_DEVICE void operator()(unsigned i) const {
    const Complex value = from[i];
    to[i] = {value.re / sites, value.im / sites};
  }
};

}  // namespace hmc

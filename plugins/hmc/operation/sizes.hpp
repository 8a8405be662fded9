// The model's constants and a problem's sizes. docs/hmc.md defines the symbols.
#pragma once

#include <cmath>

#include "gpuharness/cuda.hpp"

namespace hmc {

inline constexpr unsigned max_fields = 8;
inline constexpr unsigned max_covariates = 16;
inline constexpr unsigned max_sites = 1 << 26;  // so that every index fits in 32 bits

inline constexpr double tau = 0.001;  // the prior precision of each beta and sigma
inline constexpr double phi = 10;     // alpha is Gamma(phi, phi)
inline constexpr double rho_min = 0.35;
inline constexpr double rho_max = 2;
inline constexpr double distance_power = 1.9;

struct Voxel {
  unsigned x;
  unsigned y;
  unsigned z;
};

struct Extents {
  unsigned x;  // varies fastest
  unsigned y;
  unsigned z;

  constexpr bool operator==(const Extents&) const = default;

  [[nodiscard]] constexpr unsigned volume() const { return x * y * z; }
  [[nodiscard]] constexpr unsigned index(Voxel at) const { return at.x + x * (at.y + y * at.z); }
  [[nodiscard]] constexpr Voxel voxel(unsigned i) const { return {i % x, i / x % y, i / x / y}; }

  // The corner that holds every distinct value of a function that is even on each axis.
  [[nodiscard]] constexpr Extents octant() const { return {x / 2 + 1, y / 2 + 1, z / 2 + 1}; }

  // The frequencies that a real-to-complex transform stores.
  [[nodiscard]] constexpr Extents half_spectrum() const { return {x / 2 + 1, y, z}; }
};

struct Sizes {
  Extents grid;
  Extents box;
  double spacing;  // the side of a voxel, in mm
  unsigned fields;
  unsigned covariates;
  unsigned studies;
  unsigned publications;
  unsigned foci;

  [[nodiscard]] constexpr unsigned sites() const { return grid.volume(); }
  [[nodiscard]] constexpr unsigned stack() const { return fields * sites(); }
  [[nodiscard]] constexpr double voxel_volume() const { return spacing * spacing * spacing; }

  // When beta, sigma and rho share one array, they are in that order.
  [[nodiscard]] constexpr unsigned first_sigma() const { return covariates; }
  [[nodiscard]] constexpr unsigned first_rho() const { return covariates + fields; }
  [[nodiscard]] constexpr unsigned scalars() const { return covariates + 2 * fields; }

  // The number of maps: one per field and, with `differences`, one per pair of fields.
  [[nodiscard]] constexpr unsigned maps(bool differences) const {
    return differences ? fields * (fields + 1) / 2 : fields;
  }
};

// A position, momentum or gradient: as buffers, or as their addresses.
template <class Block>
struct Point {
  Block gamma;
  Block beta;
  Block sigma;
  Block rho;
};

// Folds rho back into its range, however far out it is. Returns whether its momentum changes sign.
GH_HOST_DEVICE inline bool reflect(double& rho) {
  if (rho >= rho_min && rho <= rho_max) return false;
  constexpr double width = rho_max - rho_min;
  const double phase = rho - rho_min - 2 * width * floor((rho - rho_min) / (2 * width));
  rho = rho_min + (phase > width ? 2 * width - phase : phase);
  return phase > width;
}

}  // namespace hmc

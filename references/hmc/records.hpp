// The plain data of a log-Gaussian Cox process and of a chain. docs/hmc.md defines the symbols.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace references::hmc {

using Reals = std::vector<double>;

// A view of doubles, or of floats that are too many to copy.
class Values {
 public:
  Values(const Reals& doubles) : doubles_{doubles} {}
  Values(std::span<const float> floats) : floats_{floats} {}

  double operator[](std::size_t i) const { return floats_.empty() ? doubles_[i] : floats_[i]; }
  [[nodiscard]] std::size_t size() const { return doubles_.size() + floats_.size(); }

 private:
  std::span<const double> doubles_;
  std::span<const float> floats_;
};

using Extents = std::array<std::size_t, 3>;  // x, which varies fastest, then y and z

constexpr std::size_t volume(const Extents& extents) {
  return extents[0] * extents[1] * extents[2];
}

constexpr Extents coordinates_of(std::size_t index, const Extents& extents) {
  return {index % extents[0], index / extents[0] % extents[1], index / (extents[0] * extents[1])};
}

constexpr std::size_t index_of(const Extents& at, const Extents& extents) {
  return at[0] + extents[0] * (at[1] + extents[1] * at[2]);
}

struct Grid {
  Extents extents{};
  double spacing{};  // the side of a voxel, in mm
};

struct Focus {
  std::size_t voxel;  // of the box
  std::size_t study;
};

struct Data {
  Grid grid;
  Extents box{};  // at the grid's origin; it holds the mask
  std::size_t fields{};
  std::size_t covariates{};
  std::size_t publications{};
  std::vector<std::size_t> mask;         // voxels of the box, in increasing order
  Reals z;                               // a row of covariates for each study
  std::vector<std::size_t> publication;  // of each study
  std::vector<Focus> foci;

  [[nodiscard]] std::size_t sites() const { return volume(grid.extents); }
  [[nodiscard]] std::size_t voxels() const { return volume(box); }
  [[nodiscard]] std::size_t studies() const { return publication.size(); }
  [[nodiscard]] std::size_t site_of(std::size_t voxel) const {
    return index_of(coordinates_of(voxel, box), grid.extents);
  }
};

// A position. Momenta, gradients and masses have the same form. The `gamma` of masses is empty.
struct Point {
  Reals gamma;
  Reals beta;
  Reals sigma;
  Reals rho;
};

// A position that refers to its gamma instead of copying it.
struct Position {
  Position(const Point& point) : Position{point.gamma, point} {}
  Position(Values borrowed, const Point& scalars)
      : gamma{borrowed}, beta{scalars.beta}, sigma{scalars.sigma}, rho{scalars.rho} {}

  Values gamma;
  Reals beta;
  Reals sigma;
  Reals rho;
};

struct ChainPlan {
  std::size_t warm_up{};     // iterations that move gamma alone
  std::size_t burn_in{};     // iterations that adapt the step size
  std::size_t iterations{};  // iterations of the sampling phase
  std::size_t steps{};
  double epsilon{};
  std::uint64_t seed{};

  [[nodiscard]] constexpr std::size_t total() const { return warm_up + burn_in + iterations; }
};

struct TraceRow {
  double epsilon;
  double steps;
  double delta_h;
  double accepted;
  double log_likelihood;  // at the state that the iteration keeps, before any Gibbs step
};

}  // namespace references::hmc

#include "plugins/spline/operation/crystal.hpp"

#include <algorithm>

namespace spline {
namespace {

constexpr int electrons_per_ion = 12;
constexpr double volume_per_ion = 61.2;
constexpr double two_body_cutoff = 5.573;
constexpr double one_body_cutoff = 4.826;

// The general cell is face-centred cubic, distorted so that no symmetry hides a mistake.
Basis crystal_edges(CellKind cell, double volume) {
  Basis edges{{{1, 0, 0}, {0, 1.1, 0}, {0, 0, 1.25}}};
  if (cell == CellKind::general || cell == CellKind::skewed) {
    edges = {{{0.02, 1, 1.01}, {0.99, -0.01, 1}, {1, 1.03, -0.02}}};
  }
  const double scale = std::cbrt(volume / std::abs(signed_volume(edges)));
  for (Vec64& edge : edges) edge = scale * edge;
  return edges;
}

Functor decaying(double height, int parameters, double cutoff, double cusp) {
  Functor functor{{}, cutoff, cusp};
  for (int m = 0; m < parameters; ++m) {
    const double share = static_cast<double>(m) / (parameters + 1);
    functor.parameters.push_back(height * (1 - share) * std::exp(-3 * share));
  }
  return functor;
}

}  // namespace

// Every functor differs from the others, so a kernel that uses the wrong one fails.
System Crystal::system() const {
  const int ions = std::max(electrons / electrons_per_ion, species);
  const Basis edges = crystal_edges(cell, volume_per_ion * ions);
  const auto [a, b, c] = edges;
  System system;
  system.up = up;
  system.down = electrons - up;
  if (cell == CellKind::skewed) {
    system.lattice = Lattice{point_of(b + 4.0 * a), point_of(a), point_of(c - 2.0 * b)};
  } else if (cell != CellKind::open) {
    system.lattice = Lattice{point_of(a), point_of(b), point_of(c)};
  }

  const double most = system.lattice ? wigner_seitz_radius(edges) : INFINITY;
  const double cutoff = std::min(two_body_cutoff, most);
  system.pairs = {decaying(0.28, parameters, cutoff, -0.25),
                  decaying(0.37, parameters, cutoff, -0.5),
                  decaying(0.24, parameters, cutoff, -0.25)};
  for (int s = 0; s < species; ++s) {
    const double height = -0.4 - 1.6 * s / std::max(species - 1, 1);
    system.species.push_back(
        {decaying(height, parameters, std::min(one_body_cutoff, most), 0), {}});
  }

  // The ions are spread evenly over the sites of the smallest cubic grid that holds them.
  std::int64_t side = 1;
  while (side * side * side < ions) ++side;
  for (int j = 0; j < ions; ++j) {
    const std::int64_t site = j * side * side * side / ions;
    const Vector3<std::int64_t> steps{site / (side * side), site / side % side, site % side};
    const Vec64 f = 1 / static_cast<double>(side) * (steps.as<double>() + Vec64{0.5, 0.5, 0.5});
    system.species[j % species].ions.push_back(point_of(combine(edges, f)));
  }
  return system;
}

}  // namespace spline

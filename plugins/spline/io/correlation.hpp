// Reads the functors from the <correlation> elements of a B-spline <jastrow>.
#pragma once

#include "plugins/spline/io/particles.hpp"

namespace spline {

// The Wigner-Seitz radii that give the default and the largest cutoff. An open cell has none.
struct CutoffRule {
  double by_default;  // of the file's own cell, for which the parameters were optimised
  double most;        // of the supercell
};

class Correlations {
 public:
  Correlations(const XmlFile& file, std::optional<CutoffRule> rule) : file_{file}, rule_{rule} {}

  [[nodiscard]] Functor functor(pugi::xml_node correlation, double default_cusp) const;

  // The functors of uu, ud and dd. A pair that cannot occur may get `no_functor()`.
  [[nodiscard]] std::array<Functor, 3> pairs(pugi::xml_node jastrow,
                                             const std::vector<Group>& groups) const;

 private:
  [[nodiscard]] double cutoff(pugi::xml_node correlation) const;
  [[nodiscard]] std::array<int, 2> groups_of(pugi::xml_node correlation,
                                             const std::vector<Group>& groups) const;

  const XmlFile& file_;
  std::optional<CutoffRule> rule_;
};

// u = 0.
inline Functor no_functor() { return {{0, 0}, 1e-4, 0}; }

}  // namespace spline

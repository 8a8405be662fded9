// The Jastrow factor of one walker, with log psi = -U. Every sum runs over all images of all
// partners, and carries the bound on its error in float32.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "references/spline/functor.hpp"
#include "references/spline/images.hpp"
#include "references/spline/tally.hpp"

namespace references::spline {

// What an electron's partners make at a point: V, its gradient F, and its Laplacian K. The last two
// are not finite if a partner is at the point.
struct Field {
  Tally value;
  std::array<Tally, 3> gradient;
  Tally laplacian;
};

// V(after) - V(before).
Tally change(const Field& before, const Field& after);

// By one coefficient.
struct Derivatives {
  Bounded log_psi;
  Bounded kinetic_energy;
};

class Walker {
 public:
  Walker(const System& system, Body body, std::span<const Point> electrons);

  [[nodiscard]] Field field(int electron, const Point& at) const;
  [[nodiscard]] Field field(int electron) const { return field(electron, positions_[electron]); }

  // U, given every electron's own V. The walker has one body or two, not both.
  [[nodiscard]] Bounded sum(std::span<const Tally> values) const;

  // [functor][coefficient], given the whole wavefunction's gradients. Likewise.
  [[nodiscard]] std::vector<std::vector<Derivatives>> derivatives(
      std::span<const Point> gradients) const;

  void move(int electron, const Point& to);

 private:
  struct Partner {
    Point located;
    int group;  // its spin, or its species
  };

  // Calls visit(functor, d, r, blur) for each of the electron's partners in range of the point.
  template <class Visit>
  void for_each_pair(int electron, const Point& at, const Visit& visit) const;

  [[nodiscard]] double weight() const { return body_ == Body::two ? 0.5 : 1; }
  [[nodiscard]] double chain(double most_partners) const;

  Body body_;
  Images images_;
  std::vector<BSpline> splines_;  // uu, ud, dd, and then the species
  std::vector<Point> positions_;
  std::vector<Partner> electrons_;
  std::vector<Partner> ions_;
  double furthest_ = 0;
};

}  // namespace references::spline

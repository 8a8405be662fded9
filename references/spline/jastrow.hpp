// The Jastrow factor of one walker, with log psi = -U. Every sum runs over all images of all
// partners, and carries the bounds on its error in float32.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "references/spline/error_model.hpp"
#include "references/spline/functor.hpp"
#include "references/spline/neighbours.hpp"

namespace references::spline {

// The sums over an electron's partners at a point: V, its gradient F, and its Laplacian K. F and K
// are not finite if a partner lies at the point.
struct Field {
  TermSum value;
  std::array<TermSum, 3> gradient;
  TermSum laplacian;
};

// V(after) - V(before).
Bounded change(const TermSum& before, const TermSum& after);

// The derivatives with respect to one coefficient.
struct Derivatives {
  Bounded log_psi;
  Bounded kinetic_energy;
};

class Walker {
 public:
  // `proposals` has one entry per electron, or none if the walker will not move.
  Walker(const System& system, Body body, std::span<const Point> electrons,
         std::span<const Point> proposals = {});

  [[nodiscard]] Field field(int electron, const Point& at) const;
  [[nodiscard]] Field field(int electron) const { return field(electron, places_[electron]); }

  // These compute only V, which is cheaper: at the electron's position, or at each of several
  // points.
  [[nodiscard]] TermSum value(int electron) const;
  void values(int electron, std::span<const Point> points, std::span<TermSum> values) const;

  // Returns U, given V of every electron. The walker must not have Body::both.
  [[nodiscard]] Bounded sum(std::span<const TermSum> values) const;

  // Returns the derivatives as [functor][coefficient], given the gradients of the whole
  // wavefunction. The walker must not have Body::both.
  [[nodiscard]] std::vector<std::vector<Derivatives>> derivatives(
      std::span<const Point> gradients) const;

  [[nodiscard]] const Point& position(int electron) const { return places_[electron]; }
  [[nodiscard]] const Point& proposal(int electron) const { return places_.at(count_ + electron); }
  [[nodiscard]] Bounded proposed_change(int electron) const;

  // Moves the electron to its proposal.
  void accept(int electron);

 private:
  struct Pair {
    Point d;
    int functor;
  };

  // Calls use(pairs, reach, r_noise) with batches of the electron's partners that are within
  // `reach` of any point of the sphere. Each d is measured from the centre.
  template <class Use>
  void search(int electron, const Point& centre, double radius, const Use& use) const;

  [[nodiscard]] TermSum value_among(std::span<const Pair> pairs, const Point& offset, double reach,
                                    double r_noise) const;

  [[nodiscard]] int spin_of(int electron) const { return electron < up_ ? 0 : 1; }
  [[nodiscard]] double weight() const { return body_ == Body::two ? 0.5 : 1; }
  [[nodiscard]] Bounded bounded(const Total& total) const;

  Body body_;
  int up_;
  int count_;
  Cell cell_;
  std::vector<BSpline> splines_;  // uu, ud, dd, and then the species
  std::vector<Point> places_;     // the electrons, and then the proposals
  std::vector<int> ion_functors_;
  double pair_cutoff_;  // the longest two-body cutoff
  double ion_cutoff_;
  Neighbours electrons_;
  Neighbours ions_;
  double furthest_ = 0;
};

}  // namespace references::spline

// The cubic B-spline u(r), by the recursion of Cox and de Boor.
#pragma once

#include <array>
#include <vector>

#include "references/spline/system.hpp"

namespace references::spline {

// A function of r and its first two derivatives, each with a bound on its error in float32.
struct Radial {
  std::array<double, 3> value{};
  std::array<double, 3> error{};
};

class BSpline {
 public:
  explicit BSpline(const Functor& functor);

  [[nodiscard]] double cutoff() const { return cutoff_; }
  [[nodiscard]] int coefficients() const { return static_cast<int>(c_.size()); }

  // `blur` is the uncertainty of r in float32. A kernel may see r on the other side of a knot, or
  // of the cutoff, that is this near.
  static double doubt(double blur) { return 4 * blur; }

  [[nodiscard]] Radial at(double r, double blur) const;

  // The basis functions that r may touch, from number `first` on.
  struct Touched {
    int first = 0;
    int count = 0;
    std::array<Radial, 5> basis;
  };
  [[nodiscard]] Touched basis_at(double r, double blur) const;

 private:
  using Basis = std::array<std::array<double, 5>, 4>;  // [derivative][function - interval]

  [[nodiscard]] int interval_of(double r) const;
  [[nodiscard]] Basis recursion(int interval, double r) const;
  [[nodiscard]] Radial with_errors(const std::array<double, 4>& u, double size, double blur) const;

  double cutoff_;
  double h_;
  std::vector<double> c_;
};

}  // namespace references::spline

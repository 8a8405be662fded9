// The cubic B-spline u(r). The Cox-de Boor recursion gives the derivatives at each knot. A Taylor
// expansion, which is exact for a cubic, gives them inside the interval.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "references/spline/error_model.hpp"
#include "references/spline/system.hpp"

namespace references::spline {

// A function of r and its first two derivatives, each with the bias and the noise of a Term.
struct Radial {
  std::array<double, 3> value{};
  std::array<double, 3> bias{};
  std::array<double, 3> noise{};
};

class BSpline {
 public:
  explicit BSpline(const Functor& functor);

  [[nodiscard]] double cutoff() const { return cutoff_; }
  [[nodiscard]] int coefficients() const { return intervals_ + 3; }

  // `r_noise` is the standard deviation of r in float32. If r is within this margin of a knot or of
  // the cutoff, a kernel may see it on the other side.
  static double knot_margin(double r_noise) { return 12 * r_noise; }

  [[nodiscard]] Radial at(double r, double r_noise) const {
    const int k = static_cast<int>(std::min(r * per_h_, static_cast<double>(intervals_)));
    const double offset = r - k * h_;
    Derivatives u = taylor_shift(pieces_[k].start, offset);
    double size = pieces_[k].size;
    const auto allow_for = [&](const Piece& neighbour) {
      size = std::max(size, neighbour.size);
      u[3] = std::max(std::abs(u[3]), std::abs(neighbour.start[3]));
    };
    if (offset < knot_margin(r_noise) && k > 0) allow_for(pieces_[k - 1]);
    if (offset > h_ - knot_margin(r_noise) && k < intervals_) allow_for(pieces_[k + 1]);
    return with_errors(u, size, r, r_noise);
  }

  // Calls visit(q, radial) for each basis function that r may touch.
  template <class Visit>
  void for_each_basis(double r, double r_noise, const Visit& visit) const {
    if (r >= cutoff_ + knot_margin(r_noise)) return;
    const int k = interval_of(r);
    const int first = std::max(interval_of(r - knot_margin(r_noise)), k - 1);
    const bool is_at_knot = interval_of(r + knot_margin(r_noise)) > first;
    for (int q = first; q < first + (is_at_knot ? 5 : 4); ++q) {
      Derivatives b = q >= k && q < k + 4 ? taylor_shift(basis_[q - k], r - k * h_) : Derivatives{};
      if (is_at_knot) b[3] = 3 * per_h_ * per_h_ * per_h_;
      Radial radial = with_errors(b, 1, r, r_noise);
      // The last three basis functions jump to zero at the cutoff, so a pair there may count or
      // not.
      if (r > cutoff_ - knot_margin(r_noise)) {
        for (int m = 0; m < 3; ++m) radial.bias[m] += std::abs(b[m]);
        if (r >= cutoff_) radial.value = {};
      }
      visit(q, radial);
    }
  }

 private:
  using Derivatives = std::array<double, 4>;  // the value and its first three derivatives

  struct Piece {
    Derivatives start{};
    double size = 0;  // the largest of its four coefficients
  };

  static Derivatives taylor_shift(const Derivatives& u, double by) {
    const double half = by / 2;
    return {u[0] + by * (u[1] + half * (u[2] + by * (1.0 / 3) * u[3])),
            u[1] + by * (u[2] + half * u[3]), u[2] + by * u[3], u[3]};
  }

  [[nodiscard]] int interval_of(double r) const {
    return static_cast<int>(std::clamp(r * per_h_, 0.0, intervals_ - 1.0));
  }

  // Adds the error bounds. Derivative m is a sum of four coefficients of at most `size`, with
  // weights of at most (2/h)^m. An error in r changes it in proportion to the next derivative. The
  // roundings of the coefficients, of 1/h and of an approximate square root may be the same for
  // every pair, so they count as bias.
  [[nodiscard]] Radial with_errors(const Derivatives& u, double size, double r,
                                   double r_noise) const {
    Radial radial;
    double rounding = unit_round_off * size;
    for (int m = 0; m < 3; ++m, rounding *= 2 * per_h_) {
      const double slope = std::abs(u[m + 1]);
      radial.value[m] = u[m];
      radial.bias[m] = 4 * (rounding + unit_round_off * r * slope);
      radial.noise[m] = 2 * rounding + r_noise * slope;
    }
    return radial;
  }

  int intervals_;
  double cutoff_;
  double h_;
  double per_h_;
  std::array<Derivatives, 4> basis_{};  // the four functions of an interval, at its start
  std::vector<Piece> pieces_;           // one for each interval, and then one of zeros
};

}  // namespace references::spline

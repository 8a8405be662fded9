#include "references/spline/functor.hpp"

#include <algorithm>
#include <cmath>

#include "references/spline/tally.hpp"

namespace references::spline {

// The first coefficient makes u'(0) the cusp. The last three make u, u' and u'' end at zero.
BSpline::BSpline(const Functor& functor)
    : cutoff_{functor.cutoff},
      h_{functor.cutoff / static_cast<double>(functor.parameters.size() + 1)},
      c_(functor.parameters.size() + 4) {
  c_[0] = functor.parameters.at(1) - 2 * h_ * functor.cusp;
  std::ranges::copy(functor.parameters, c_.begin() + 1);
}

int BSpline::interval_of(double r) const {
  return static_cast<int>(std::clamp(r / h_, 0.0, coefficients() - 4.0));
}

// Basis function q of degree p lives between the knots (q - 3)h and (q + p - 2)h. Its derivative is
// the difference of two functions of degree p - 1, over h.
BSpline::Basis BSpline::recursion(int interval, double r) const {
  Basis basis{};
  basis[3][3] = 1;
  for (int degree = 1; degree <= 3; ++degree) {
    const auto& lower = basis[4 - degree];
    const double per_span = 1 / (degree * h_);
    for (int a = 0; a < 4; ++a) {
      const double left = (interval + a - 3) * h_;
      const double right = left + (degree + 1) * h_;
      basis[3 - degree][a] = ((r - left) * lower[a] + (right - r) * lower[a + 1]) * per_span;
    }
  }
  const double per_h = 1 / h_;
  for (int m = 1; m <= 3; ++m) {
    for (int pass = 0; pass < m; ++pass) {
      for (int a = 0; a < 4; ++a) basis[m][a] = (basis[m][a] - basis[m][a + 1]) * per_h;
    }
  }
  return basis;
}

// Derivative m adds four coefficients of at most `size`, with weights of at most (2/h)^m. The blur
// of r moves it by the next derivative.
Radial BSpline::with_errors(const std::array<double, 4>& u, double size, double blur) const {
  Radial radial;
  double rounding = 4 * unit_round_off * size;
  for (int m = 0; m < 3; ++m, rounding *= 2 / h_) {
    radial.value[m] = u[m];
    radial.error[m] = rounding + blur * std::abs(u[m + 1]);
  }
  return radial;
}

Radial BSpline::at(double r, double blur) const {
  if (r >= cutoff_ + doubt(blur)) return {};
  std::array<double, 4> u{};
  if (r < cutoff_) {
    const int k = interval_of(r);
    const Basis basis = recursion(k, r);
    for (int m = 0; m < 3; ++m) {
      for (int a = 0; a < 4; ++a) u[m] += c_[k + a] * basis[m][a];
    }
  }
  double size = 0;
  for (int k = interval_of(r - doubt(blur)), last = interval_of(r + doubt(blur)); k <= last; ++k) {
    for (int a = 0; a < 4; ++a) size = std::max(size, std::abs(c_[k + a]));
    const double third = (c_[k + 3] - 3 * c_[k + 2] + 3 * c_[k + 1] - c_[k]) / (h_ * h_ * h_);
    u[3] = std::max(u[3], std::abs(third));
  }
  return with_errors(u, size, blur);
}

// The last three basis functions jump to zero at the cutoff, so a pair there may count or not.
BSpline::Touched BSpline::basis_at(double r, double blur) const {
  if (r >= cutoff_ + doubt(blur)) return {};
  const int k = interval_of(r);
  const int first = std::max(interval_of(r - doubt(blur)), k - 1);
  const bool is_at_knot = interval_of(r + doubt(blur)) > first;
  const Basis basis = recursion(k, r);

  Touched touched{first, is_at_knot ? 5 : 4, {}};
  for (int q = first; q < first + touched.count; ++q) {
    std::array<double, 4> b{};
    for (int m = 0; m < 4 && q >= k; ++m) b[m] = basis[m][q - k];
    if (is_at_knot) b[3] = 3 / (h_ * h_ * h_);
    Radial& radial = touched.basis[q - first] = with_errors(b, 1, blur);
    if (r <= cutoff_ - doubt(blur)) continue;
    for (int m = 0; m < 3; ++m) radial.error[m] += std::abs(b[m]);
    if (r >= cutoff_) radial.value = {};
  }
  return touched;
}

}  // namespace references::spline

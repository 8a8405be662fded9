#include "references/spline/functor.hpp"

namespace references::spline {
namespace {

// The basis functions at r = 0, indexed [derivative][function]. Basis function q of degree p is
// non-zero between the knots (q - 3)h and (q + p - 2)h. Its derivative is the difference of two
// functions of degree p - 1, divided by h.
std::array<std::array<double, 5>, 4> recursion(double h) {
  std::array<std::array<double, 5>, 4> basis{};
  basis[3][3] = 1;
  for (int degree = 1; degree <= 3; ++degree) {
    const auto& lower = basis[4 - degree];
    for (int q = 0; q < 4; ++q) {
      const double left = (q - 3) * h;
      const double right = left + (degree + 1) * h;
      basis[3 - degree][q] = (right * lower[q + 1] - left * lower[q]) / (degree * h);
    }
  }
  for (int m = 1; m <= 3; ++m) {
    for (int pass = 0; pass < m; ++pass) {
      for (int q = 0; q < 4; ++q) basis[m][q] = (basis[m][q] - basis[m][q + 1]) / h;
    }
  }
  return basis;
}

}  // namespace

// The first coefficient makes u'(0) the cusp. The last three make u, u' and u'' end at zero.
BSpline::BSpline(const Functor& functor)
    : intervals_{static_cast<int>(functor.parameters.size()) + 1},
      cutoff_{functor.cutoff},
      h_{cutoff_ / intervals_},
      per_h_{1 / h_},
      pieces_(intervals_ + 1) {
  std::vector<double> c(coefficients());
  c[0] = functor.parameters.at(1) - 2 * h_ * functor.cusp;
  std::ranges::copy(functor.parameters, c.begin() + 1);

  const auto basis = recursion(h_);
  for (int a = 0; a < 4; ++a) {
    for (int m = 0; m < 4; ++m) basis_[a][m] = basis[m][a];
    for (int k = 0; k < intervals_; ++k) {
      for (int m = 0; m < 4; ++m) pieces_[k].start[m] += c[k + a] * basis[m][a];
      pieces_[k].size = std::max(pieces_[k].size, std::abs(c[k + a]));
    }
  }
}

}  // namespace references::spline

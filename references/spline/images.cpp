#include "references/spline/images.hpp"

namespace references::spline {

Images::Images(const std::optional<Lattice>& lattice) : is_open_{!lattice} {
  if (!lattice) return;
  const auto entry = [&rows = *lattice](int row, int column) { return rows[row % 3][column % 3]; };
  for (int k = 0; k < 3; ++k) {
    for (int a = 0; a < 3; ++a) {
      columns_[a][k] = entry(k, a);
      duals_[k][a] =
          entry(k + 1, a + 1) * entry(k + 2, a + 2) - entry(k + 1, a + 2) * entry(k + 2, a + 1);
    }
    const double determinant = dot(duals_[k], (*lattice)[k]);
    for (double& cofactor : duals_[k]) cofactor /= determinant;
    dual_lengths_[k] = length(duals_[k]);
    edge_sum_ += length((*lattice)[k]);
  }
}

Point Images::located(const Point& position) const {
  if (is_open_) return position;
  Point f{};
  for (int k = 0; k < 3; ++k) {
    f[k] = dot(position, duals_[k]);
    f[k] -= std::floor(f[k]);
  }
  return f;
}

}  // namespace references::spline

#include "plugins/lattice/operation/links.hpp"

#include <Eigen/LU>
#include <cmath>

namespace lattice {
namespace {

using Complex = std::complex<double>;

// A basis of the Hermitian traceless matrices for the adjoint representation, and otherwise of the
// real symmetric or antisymmetric ones.
std::vector<Matrix> basis_of(Representation representation, int colors) {
  std::vector<Matrix> basis;
  const auto add = [&](int i, int j, Complex upper, Complex lower) {
    Matrix& element = basis.emplace_back(Matrix::Zero(colors, colors));
    element(i, j) = upper;
    element(j, i) = lower;
  };
  const bool is_adjoint = representation == Representation::adjoint;
  for (int column = 0; column < colors; ++column) {
    for (int row = 0; row < column; ++row) {
      add(row, column, 1, representation == Representation::antisymmetric ? -1 : 1);
      if (is_adjoint) add(row, column, {0, -1}, {0, 1});
    }
    if (representation == Representation::symmetric) add(column, column, 1, 1);
    if (is_adjoint && column > 0) {
      add(column, column, -column, -column);
      basis.back().diagonal().head(column).setOnes();
    }
  }
  for (Matrix& element : basis) element.normalize();
  return basis;
}

}  // namespace

Matrix projected_onto_group(Matrix matrix) {
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
    // A second Gram-Schmidt pass removes the error that cancellation leaves in the first.
    for (int pass = 0; pass < 2; ++pass) {
      for (Eigen::Index earlier = 0; earlier < row; ++earlier) {
        matrix.row(row) -= matrix.row(earlier).dot(matrix.row(row)) * matrix.row(earlier);
      }
    }
    matrix.row(row).normalize();
  }
  const Complex phase =
      matrix.rows() == 3 ? matrix.topLeftCorner<3, 3>().determinant() : matrix.determinant();
  matrix.row(matrix.rows() - 1) *= std::conj(phase);
  return matrix;
}

Matrix random_link(int colors, double diagonal, double spread, gh::Random& random) {
  Matrix matrix(colors, colors);
  for (Complex& entry : matrix.reshaped())
    entry = spread * Complex{random.normal(), random.normal()};
  matrix.diagonal().array() += diagonal;
  return projected_onto_group(matrix);
}

Matrix from_quaternion(double q0, double q1, double q2, double q3) {
  Matrix link(2, 2);
  link << Complex{q0, q3}, Complex{-q2, q1}, Complex{q2, q1}, Complex{q0, -q3};
  return link;
}

LinkFormat::LinkFormat(int colors, Representation representation, bool quaternions)
    : representation_{representation},
      quaternions_{quaternions},
      basis_{basis_of(representation, colors)} {}

void LinkFormat::reals_of(const Matrix& link, std::vector<double>& reals) const {
  reals.clear();
  if (quaternions_) {
    reals = {link(0, 0).real(), link(1, 0).imag(), link(1, 0).real(), link(0, 0).imag()};
    return;
  }
  if (representation_ == Representation::fundamental) {
    for (const Complex entry : link.reshaped<Eigen::RowMajor>()) {
      reals.insert(reals.end(), {entry.real(), entry.imag()});
    }
    return;
  }

  // Column b is the image of basis element b: U B U^+ in the adjoint, else U B U^T.
  const bool is_real = representation_ == Representation::adjoint;
  const Matrix right = is_real ? Matrix{link.adjoint()} : Matrix{link.transpose()};
  const std::size_t d = basis_.size();
  const std::size_t parts = is_real ? 1 : 2;
  reals.resize(parts * d * d);
  for (std::size_t b = 0; b < d; ++b) {
    const Matrix image = Matrix{link.lazyProduct(basis_[b])}.lazyProduct(right);
    for (std::size_t a = 0; a < d; ++a) {
      const Complex entry = basis_[a].conjugate().cwiseProduct(image).sum();
      reals[parts * (a * d + b)] = entry.real();
      if (!is_real) reals[2 * (a * d + b) + 1] = entry.imag();
    }
  }
}

}  // namespace lattice

// Generates SU(N) matrices, and converts them to a representation.
#pragma once

#include <vector>

#include "gpuharness/random.hpp"
#include "plugins/lattice/operation/field.hpp"
#include "references/lattice/observables.hpp"

namespace lattice {

using references::lattice::Matrix;

// Gram-Schmidt on the rows; then the last row is divided by the determinant.
Matrix projected_onto_group(Matrix matrix);

// The projection of diagonal + spread * (complex Gaussian). With diagonal 0 it is uniform on SU(N).
Matrix random_link(int colors, double diagonal, double spread, gh::Random& random);

// The rows (q0 + i q3, -q2 + i q1) and (q2 + i q1, q0 - i q3).
Matrix from_quaternion(double q0, double q1, double q2, double q3);

// Turns a link into the reals that a field stores for it.
class LinkFormat {
 public:
  LinkFormat(int colors, Representation representation, bool quaternions);

  void reals_of(const Matrix& link, std::vector<double>& reals) const;

 private:
  Representation representation_;
  bool quaternions_;
  // An orthonormal basis of the tensors that the representation acts on.
  std::vector<Matrix> basis_;
};

}  // namespace lattice

// Presents the input buffers to the reference as scenes, with the float32 values widened to double.
#pragma once

#include "plugins/cert/operation/operations.hpp"

namespace cert {

namespace exact = references::cert;

struct Shapes {
  List<List<exact::Vector>> bodies;
  List<List<exact::Face>> polytopes;
};

inline exact::Vector column_of(const float* rows, std::size_t pitch, std::size_t i) {
  return {rows[i], rows[pitch + i], rows[2 * pitch + i]};
}

// The results refer to the pool's rows, and do not copy them.
List<List<exact::Vector>> bodies_in(std::span<const float> rows, std::vector<Extent> parts);
List<List<exact::Face>> polytopes_in(std::span<const float> rows, std::vector<Extent> parts);

// Refuses inputs for which the predicate is undefined: a range or an id outside its pool, a normal
// that is not a unit vector, or a matrix that is not orthonormal. Non-finite values are accepted.
class Scenes {
 public:
  Scenes(const CertOp& op, const gh::Reference& ref);

  exact::Scene operator[](std::size_t query) const;

 private:
  void check_normals(const std::vector<Extent>& polytopes) const;
  void check_ids(const Pool& pool) const;
  void check_rotations(const char* name, gh::Input<float> input) const;

  const CertOp& op_;
  const gh::Reference& ref_;
  Shapes shapes_;
};

}  // namespace cert

// The input buffers as the reference's scenes: the float32 values as given, in double.
#pragma once

#include "plugins/cert/operation.hpp"

namespace cert {

namespace exact = references::cert;

struct Shapes {
  std::vector<std::vector<exact::Vector>> bodies;
  std::vector<std::vector<exact::Face>> polytopes;
};

// Refuses what the predicate is not defined for: a range or an id outside its pool, a normal that
// is not a unit vector, and a matrix that is not orthonormal. Non-finite values are let through.
class Scenes {
 public:
  Scenes(const Check& check, const gh::Reference& ref);

  exact::Scene operator[](std::size_t query) const;

 private:
  void check_ids(const Pool& pool) const;
  void check_rotations(const char* name, gh::Input<float> input) const;

  const Check& check_;
  const gh::Reference& ref_;
  Shapes shapes_;
};

}  // namespace cert

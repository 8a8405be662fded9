// The 70 numbers that the debug kernels write about one pair.
#pragma once

#include <vector>

#include "references/cert/scene.hpp"

namespace references::cert {

// One number of the record. Its tolerance in float32 is `roundings` roundings of `magnitude`.
struct Field {
  double value;
  double magnitude;  // the sum of its terms' absolute values
  int roundings;     // the most roundings that one term passes through
};

std::vector<Field> debug_record(const Motion& motion, const Vector& vertex, const Face& face);

}  // namespace references::cert

// Writing NumPy's .npy files. array_file.hpp reads them.
#pragma once

#include <cstdint>
#include <ostream>
#include <vector>

#include "gpuharness/abi.h"

namespace gpuharness {

struct ArrayLayout {
  gh_type type{};
  std::vector<std::uint64_t> shape;

  bool operator==(const ArrayLayout&) const = default;
};

// The caller then writes the elements, in C order.
void write_npy_header(std::ostream& out, const ArrayLayout& layout);

}  // namespace gpuharness

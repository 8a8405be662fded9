// NumPy's .npy files: versions 1 to 3, either byte order, C or Fortran order.
// A bfloat16 array is read from the dtype of ml_dtypes, or from its bits as uint16.
#pragma once

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <span>
#include <vector>

#include "gpuharness/abi.h"

namespace gpuharness {

struct ArrayLayout {
  gh_type type{};
  std::vector<std::uint64_t> shape;

  bool operator==(const ArrayLayout&) const = default;
};

// Throws BadInput unless the file is whole and has this element type and shape.
void verify_npy(const std::filesystem::path& file, const ArrayLayout& wanted);

// Verifies, then reads in C order and this machine's byte order.
void read_npy(const std::filesystem::path& file, const ArrayLayout& wanted,
              std::span<std::byte> to);

// The elements follow, in C order.
void write_npy_header(std::ostream& out, const ArrayLayout& layout);

}  // namespace gpuharness

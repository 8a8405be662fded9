// The array that a config gives for an input buffer, from a .npy, .npz or .safetensors file.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "harness/common/stored_array.hpp"

namespace gpuharness {

// `source` is FILE or FILE:MEMBER. The format is recognised by the file's first bytes, and only the
// headers are read. All functions here throw BadInput, with the file and the cause.
StoredArray open_array(const std::filesystem::path& source, const std::string& buffer);

// The shapes must be equal, except that a one-dimensional buffer needs only the element count.
void check_array_shape(const StoredArray& array, const ArrayLayout& wanted);

// Whether the stored bytes can be used unchanged. NumPy has no bfloat16, so a uint16 array is taken
// as bfloat16 bit patterns.
bool needs_no_conversion(gh_type stored, gh_type wanted);

// Reads in C order and this machine's byte order, and converts to the wanted type if that changes
// no value.
void read_array(const StoredArray& array, const ArrayLayout& wanted, std::span<std::byte> to);

// Makes the same checks as read_array, without holding the array in memory.
void verify_array(const StoredArray& array, const ArrayLayout& wanted);

}  // namespace gpuharness

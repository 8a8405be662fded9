// The array that a config gives for an input buffer, from a .npy, .npz or .safetensors file.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "harness/common/stored_array.hpp"

namespace gpuharness {

// `source` is FILE or FILE:MEMBER, and the file's first bytes tell its format. Reads only headers.
// These functions throw BadInput with the file and the cause.
StoredArray open_array(const std::filesystem::path& source, const std::string& buffer);

// A buffer with one axis takes any shape with its number of elements.
void check_array_shape(const StoredArray& array, const ArrayLayout& wanted);

// Whether the bytes are taken as they are. NumPy has no bfloat16, so uint16 stands for its bits.
bool needs_no_conversion(gh_type stored, gh_type wanted);

// Reads in C order and this machine's byte order, and converts to the wanted type if that changes
// no value.
void read_array(const StoredArray& array, const ArrayLayout& wanted, std::span<std::byte> to);

// Refuses what read_array would, and takes little memory.
void verify_array(const StoredArray& array, const ArrayLayout& wanted);

}  // namespace gpuharness

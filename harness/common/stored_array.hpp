// An array as a file stores it, and what the readers of the three formats share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/common/npy.hpp"

namespace gpuharness {

// Fills the span with the next bytes, or throws BadInput.
using ReadBytes = std::function<void(std::span<std::byte>)>;

struct StoredArray {
  std::string name;  // for messages: the file, and the member if it has members
  ArrayLayout layout;
  bool big_endian = false;
  bool fortran_order = false;
  bool has_checksum = false;  // verified when the last element is read
  ReadBytes read;             // starts at the first element
};

// Selects one array of a .npz or .safetensors file.
struct MemberChoice {
  std::optional<std::string> written;
  std::string buffer;  // the member to take if the config names none and the file has several

  // Returns an index into `members`, or throws BadInput that lists them.
  [[nodiscard]] std::size_t among(const std::vector<std::string>& members,
                                  const std::string& file) const;
};

// Each reads only the header, and throws BadInput if the size of the data does not match it.
StoredArray open_npy(const std::string& name, std::uint64_t size, ReadBytes read);
StoredArray open_npz(const std::filesystem::path& file, const MemberChoice& choice);
StoredArray open_safetensors(const std::filesystem::path& file, const MemberChoice& choice);

ReadBytes read_from(const std::filesystem::path& file, std::uint64_t offset);

// Throws BadInput unless the array's shape and type need exactly `present` bytes.
void check_data_size(const StoredArray& array, std::uint64_t present);

[[noreturn]] void refuse_array(const std::string& name, const std::string& cause);

std::uint64_t element_count(const ArrayLayout& layout);

// As NumPy prints them: "(6,)", "float32".
std::string spell_shape(const std::vector<std::uint64_t>& shape);
std::string numpy_name(gh_type type);

}  // namespace gpuharness

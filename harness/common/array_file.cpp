#include "harness/common/array_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "harness/common/element_type.hpp"
#include "harness/common/exact_conversion.hpp"
#include "harness/common/files.hpp"
#include "harness/common/lfs_pointer.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t chunk_elements = 1 << 13;

// Splits FILE:MEMBER. Both parts may contain colons, so it splits where the first part is a file.
std::pair<fs::path, std::optional<std::string>> split_member(const std::string& source) {
  std::error_code unreachable;
  if (fs::exists(source, unreachable)) return {source, std::nullopt};
  for (auto at = source.find(':'); at != std::string::npos; at = source.find(':', at + 1)) {
    if (fs::is_regular_file(source.substr(0, at), unreachable))
      return {source.substr(0, at), source.substr(at + 1)};
  }
  return {source, std::nullopt};
}

void swap_bytes(std::span<std::byte> elements, gh_type type) {
  const std::size_t part_bytes = element_types.at(type).bytes / (is_complex(type) ? 2 : 1);
  for (std::size_t i = 0; i < elements.size(); i += part_bytes)
    std::ranges::reverse(elements.subspan(i, part_bytes));
}

// Formats the indices of the element at this position in the file, as in "[2, 5]".
std::string spell_indices(const StoredArray& array, std::uint64_t position) {
  std::vector<std::uint64_t> indices = array.layout.shape;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::size_t axis = array.fortran_order ? i : indices.size() - 1 - i;
    indices[axis] = position % array.layout.shape[axis];
    position /= array.layout.shape[axis];
  }
  if (indices.empty()) indices.push_back(0);
  return fmt::format("[{}]", fmt::join(indices, ", "));
}

// Passes the elements to `take` one chunk at a time, converted to `wanted`, in the file's order.
void for_each_chunk(const StoredArray& array, gh_type wanted,
                    const std::function<void(std::span<const std::byte>)>& take) {
  const gh_type type = array.layout.type;
  const std::size_t stored_bytes = element_types.at(type).bytes;
  const std::uint64_t count = element_count(array.layout);
  std::vector<std::byte> stored;
  std::vector<std::byte> converted;
  for (std::uint64_t first = 0; first < count; first += chunk_elements) {
    const std::size_t length = std::min<std::uint64_t>(chunk_elements, count - first);
    stored.resize(length * stored_bytes);
    array.read(stored);
    if (array.big_endian) swap_bytes(stored, type);
    if (needs_no_conversion(type, wanted)) {
      take(stored);
      continue;
    }
    converted.resize(length * element_types.at(wanted).bytes);
    if (const auto lost = convert_exactly(type, stored, wanted, converted)) {
      refuse_array(
          array.name,
          fmt::format("element {} is the {} {}, which the buffer's {} cannot hold exactly. "
                      "If it may change, convert the array first, as with astype",
                      spell_indices(array, first + *lost), numpy_name(type),
                      spell_element(type, &stored[*lost * stored_bytes]), numpy_name(wanted)));
    }
    take(converted);
  }
}

void fortran_to_c_order(std::span<std::byte> data, const std::vector<std::uint64_t>& shape,
                        std::size_t element_bytes) {
  const std::vector<std::byte> stored(data.begin(), data.end());
  for (std::size_t from = 0; from < data.size() / element_bytes; ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (const auto extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&data[to * element_bytes], &stored[from * element_bytes], element_bytes);
  }
}

}  // namespace

StoredArray open_array(const fs::path& source, const std::string& buffer) {
  const auto [file, member] = split_member(source);
  if (std::error_code unreachable; fs::is_other(file, unreachable))
    refuse_array(file, "is a pipe or a device, not a file");
  refuse_lfs_pointer(file);
  std::string start(9, '\0');
  open_for_reading(file).read(start.data(), std::ssize(start));

  if (start.starts_with("\x93NUMPY")) {
    if (member) refuse_array(file, fmt::format(R"(holds one array; leave out ":{}")", *member));
    return open_npy(file, fs::file_size(file), read_from(file, 0));
  }
  // A .safetensors file has no magic number, only a length and then "{", so it is tested last.
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6"))
    return open_npz(file, {member, buffer});
  if (start.back() == '{') return open_safetensors(file, {member, buffer});
  refuse_array(file, "is not a .npy, .npz or .safetensors file; write it with numpy.save");
}

void check_array_shape(const StoredArray& array, const ArrayLayout& wanted) {
  const bool is_flat = wanted.shape.size() <= 1;
  if (is_flat ? element_count(array.layout) == element_count(wanted)
              : array.layout.shape == wanted.shape) {
    return;
  }
  refuse_array(array.name, fmt::format("has shape {}, but the parameters give the buffer shape {}",
                                       spell_shape(array.layout.shape), spell_shape(wanted.shape)));
}

bool needs_no_conversion(gh_type stored, gh_type wanted) {
  if (wanted == GH_BOOL) return false;  // a damaged file may hold bytes other than 0 and 1
  return stored == wanted || (stored == GH_U16 && wanted == GH_BF16) ||
         (stored == GH_U8 && is_fp8(wanted));
}

void read_array(const StoredArray& array, const ArrayLayout& wanted, std::span<std::byte> to) {
  check_array_shape(array, wanted);
  std::byte* next = to.data();
  for_each_chunk(array, wanted.type, [&](std::span<const std::byte> chunk) {
    std::memcpy(next, chunk.data(), chunk.size());
    next += chunk.size();
  });
  if (array.fortran_order)
    fortran_to_c_order(to, array.layout.shape, element_types.at(wanted.type).bytes);
}

void verify_array(const StoredArray& array, const ArrayLayout& wanted) {
  check_array_shape(array, wanted);
  const gh_type type = array.layout.type;
  const bool may_lose_a_value = wanted.type == GH_BOOL || !holds_every_value(wanted.type, type);
  if (may_lose_a_value && !needs_no_conversion(type, wanted.type)) {
    for_each_chunk(array, wanted.type, [](std::span<const std::byte>) {});
  } else if (array.has_checksum) {
    for_each_chunk(array, type, [](std::span<const std::byte>) {});
  }
}

}  // namespace gpuharness

// NumPy's .npy files: versions 1 to 3, either byte order, C or Fortran order.
#include "harness/common/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>

#include "harness/common/element_type.hpp"
#include "harness/common/stored_array.hpp"
#include "harness/common/text.hpp"
#include "harness/common/value.hpp"

namespace gpuharness {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint32_t max_header_bytes = 1 << 16;

// Reads the Python dictionary that describes the array. Spaces are removed, and double quotes
// become single ones. The bytes read are subtracted from `bytes_left`.
std::string read_dictionary(const StoredArray& array, std::uint64_t& bytes_left) {
  const auto next = [&](std::size_t count) {
    if (count > bytes_left) refuse_array(array.name, "is cut short in its header");
    std::string text(count, '\0');
    array.read(std::as_writable_bytes(std::span{text}));
    bytes_left -= count;
    return text;
  };
  if (next(magic.size()) != magic)
    refuse_array(array.name, "is not a .npy file; write it with numpy.save");
  const int version = static_cast<unsigned char>(next(2).front());
  if (version < 1 || version > 3)
    refuse_array(array.name, fmt::format("has unknown .npy version {}", version));
  std::uint32_t length = 0;
  std::ranges::copy(next(version == 1 ? 2 : 4), reinterpret_cast<char*>(&length));
  if (length > max_header_bytes) refuse_array(array.name, "has a damaged header");
  std::string dictionary = next(length);
  std::erase(dictionary, ' ');
  std::ranges::replace(dictionary, '"', '\'');
  return dictionary;
}

std::string_view between(std::string_view text, std::string_view opening, char closing,
                         const std::string& name) {
  const std::size_t start = text.find(opening);
  const std::size_t end =
      start == std::string_view::npos ? start : text.find(closing, start + opening.size());
  if (end == std::string_view::npos)
    refuse_array(name, "has a damaged header, or holds no plain array");
  return text.substr(start + opening.size(), end - start - opening.size());
}

std::vector<std::uint64_t> parse_shape(std::string_view text, const std::string& name) {
  std::vector<std::uint64_t> shape;
  while (!text.empty()) {
    const std::size_t comma = std::min(text.find(','), text.size());
    std::string_view digits = text.substr(0, comma);
    if (digits.ends_with('L')) digits.remove_suffix(1);  // as Python 2 wrote them
    const auto extent = parse_integer(digits);
    if (!extent || *extent < 0) refuse_array(name, "has a damaged shape");
    shape.push_back(static_cast<std::uint64_t>(*extent));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return shape;
}

gh_type parse_descr(std::string_view descr, const std::string& name) {
  const std::string_view code =
      descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  for (gh_type type = 0; type < element_types.size(); ++type) {
    if (code == element_types.at(type).numpy_code) return type;
  }
  refuse_array(name,
               fmt::format(R"(holds dtype "{}", which no buffer takes; convert it with astype)",
                           printable(descr)));
}

}  // namespace

StoredArray open_npy(const std::string& name, std::uint64_t size, ReadBytes read) {
  StoredArray array;
  array.name = name;
  array.read = std::move(read);
  const std::string dictionary = read_dictionary(array, size);
  const std::string_view descr = between(dictionary, "'descr':'", '\'', name);
  array.layout = {parse_descr(descr, name),
                  parse_shape(between(dictionary, "'shape':(", ')', name), name)};
  array.big_endian = descr.starts_with('>');
  const std::string_view order = between(dictionary, "'fortran_order':", 'e', name);
  if (order != "Tru" && order != "Fals") refuse_array(name, "has a damaged header");
  array.fortran_order = order == "Tru";
  check_data_size(array, size);
  return array;
}

void write_npy_header(std::ostream& out, const ArrayLayout& layout) {
  // NumPy saves ml_dtypes.float8_e5m2 as "f1", but cannot load that. So its bits are written.
  const gh_type type = layout.type == GH_E5M2 ? gh_type{GH_U8} : layout.type;
  std::string dictionary =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': {}, }}",
                  element_types.at(type).numpy_code, spell_shape(layout.shape));
  const std::size_t preamble = magic.size() + 4;
  dictionary.append(63 - (preamble + dictionary.size()) % 64, ' ').push_back('\n');
  out << magic << '\1' << '\0' << static_cast<char>(dictionary.size() % 256)
      << static_cast<char>(dictionary.size() / 256) << dictionary;
}

}  // namespace gpuharness

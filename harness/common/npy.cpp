#include "harness/common/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "harness/common/element_type.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/common/value.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::uint32_t longest_header = 1 << 16;

struct Storage {
  bool big_endian;
  bool fortran_order;
};

[[noreturn]] void refuse(const fs::path& file, const std::string& cause) {
  throw BadInput{fmt::format("{}: {}.", file.string(), cause)};
}

std::string spell_shape(const std::vector<std::uint64_t>& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string numpy_name(std::string_view code) {
  if (code == element_types[GH_BF16].numpy_code) return "bfloat16";
  const auto bytes = parse_integer(code.substr(std::min<std::size_t>(1, code.size())));
  for (const auto& [letter, family] :
       {std::pair{'i', "int"}, {'u', "uint"}, {'f', "float"}, {'c', "complex"}}) {
    if (bytes && *bytes <= 16 && code.starts_with(letter))
      return fmt::format("{}{}", family, *bytes * 8);
  }
  return fmt::format(R"(dtype "{}")", code);
}

// The Python dictionary that describes the array, without blanks and with one kind of quote.
std::string read_dictionary(std::istream& in, const fs::path& file) {
  std::array<char, 8> start{};
  in.read(start.data(), start.size());
  if (std::string_view{start.data(), magic.size()} != magic) {
    refuse(file, "is no .npy file; write it with numpy.save");
  }
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) refuse(file, fmt::format("has unknown .npy version {}", version));
  std::uint32_t length = 0;
  in.read(reinterpret_cast<char*>(&length), version == 1 ? 2 : 4);
  if (length > longest_header) refuse(file, "has a damaged header");
  std::string dictionary(length, ' ');
  if (!in.read(dictionary.data(), length)) refuse(file, "is cut short in its header");
  std::erase(dictionary, ' ');
  std::ranges::replace(dictionary, '"', '\'');
  return dictionary;
}

std::string_view between(std::string_view text, std::string_view opening, char closing,
                         const fs::path& file) {
  const std::size_t start = text.find(opening);
  const std::size_t end =
      start == std::string_view::npos ? start : text.find(closing, start + opening.size());
  if (end == std::string_view::npos) refuse(file, "has a damaged header, or holds no plain array");
  return text.substr(start + opening.size(), end - start - opening.size());
}

std::vector<std::uint64_t> parse_shape(std::string_view text, const fs::path& file) {
  std::vector<std::uint64_t> shape;
  while (!text.empty()) {
    const std::size_t comma = std::min(text.find(','), text.size());
    const auto extent = parse_integer(text.substr(0, comma));
    if (!extent || *extent < 0) refuse(file, "has a damaged shape");
    shape.push_back(static_cast<std::uint64_t>(*extent));
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return shape;
}

// Leaves `in` at the first element.
Storage read_header(std::istream& in, const fs::path& file, const ArrayLayout& wanted) {
  const std::string dictionary = read_dictionary(in, file);
  std::string_view code = between(dictionary, "'descr':'", '\'', file);
  const Storage storage{code.starts_with('>'),
                        between(dictionary, "'fortran_order':", 'e', file) == "Tru"};
  code.remove_prefix(std::min(code.find_first_not_of("<>|="), code.size()));

  const ElementType& element = element_types.at(wanted.type);
  const bool holds_bits = wanted.type == GH_BF16 && code == "u2";
  if (code != element.numpy_code && !holds_bits) {
    refuse(file,
           fmt::format(
               "holds {}, but the buffer holds {}; convert it with astype{}", numpy_name(code),
               numpy_name(element.numpy_code),
               wanted.type == GH_BF16 ? "(ml_dtypes.bfloat16), or save its bits as uint16" : ""));
  }
  const auto shape = parse_shape(between(dictionary, "'shape':(", ')', file), file);
  if (shape != wanted.shape) {
    refuse(file, fmt::format("has shape {}, but the parameters give the buffer shape {}",
                             spell_shape(shape), spell_shape(wanted.shape)));
  }
  std::uint64_t bytes = element.bytes;
  for (const auto extent : shape) bytes *= extent;
  const std::uint64_t present = fs::file_size(file) - static_cast<std::uint64_t>(in.tellg());
  if (present != bytes) {
    refuse(file, fmt::format("{}: it has {} bytes of data where its shape needs {}",
                             present < bytes ? "is cut short" : "is too long", present, bytes));
  }
  return storage;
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

void verify_npy(const fs::path& file, const ArrayLayout& wanted) {
  std::ifstream in = open_for_reading(file);
  read_header(in, file, wanted);
}

void read_npy(const fs::path& file, const ArrayLayout& wanted, std::span<std::byte> to) {
  std::ifstream in = open_for_reading(file);
  const Storage storage = read_header(in, file, wanted);
  if (!in.read(reinterpret_cast<char*>(to.data()), static_cast<std::streamsize>(to.size()))) {
    refuse(file, "could not be read to its end");
  }
  const std::size_t element_bytes = element_types.at(wanted.type).bytes;
  if (storage.big_endian) {
    const std::size_t part_bytes = element_bytes / (is_complex(wanted.type) ? 2 : 1);
    for (std::size_t i = 0; i < to.size(); i += part_bytes) {
      std::ranges::reverse(to.subspan(i, part_bytes));
    }
  }
  if (storage.fortran_order) fortran_to_c_order(to, wanted.shape, element_bytes);
}

void write_npy_header(std::ostream& out, const ArrayLayout& layout) {
  std::string dictionary =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': {}, }}",
                  element_types.at(layout.type).numpy_code, spell_shape(layout.shape));
  const std::size_t preamble = magic.size() + 4;
  dictionary.append(63 - (preamble + dictionary.size()) % 64, ' ').push_back('\n');
  out << magic << '\1' << '\0' << static_cast<char>(dictionary.size() % 256)
      << static_cast<char>(dictionary.size() / 256) << dictionary;
}

}  // namespace gpuharness

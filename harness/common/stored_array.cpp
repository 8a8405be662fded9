#include "harness/common/stored_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "harness/common/element_type.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

std::string list_members(const std::vector<std::string>& members) {
  const auto shown = std::span{members}.first(std::min<std::size_t>(members.size(), 8));
  std::string list = printable(fmt::format(R"("{}")", fmt::join(shown, R"(", ")")));
  if (shown.size() < members.size())
    list += fmt::format(" and {} more", members.size() - shown.size());
  return list;
}

}  // namespace

std::size_t MemberChoice::among(const std::vector<std::string>& members,
                                const std::string& file) const {
  if (members.empty()) refuse_array(file, "holds no array");
  if (!written && members.size() == 1) return 0;
  // A zip file can hold several members of one name. NumPy reads the last, and so do we.
  const auto found = std::find(members.rbegin(), members.rend(), written.value_or(buffer));
  if (found != members.rend()) return static_cast<std::size_t>(members.rend() - found) - 1;
  if (written) {
    refuse_array(file,
                 fmt::format(R"(has no array "{}". It holds {})", *written, list_members(members)));
  }
  refuse_array(
      file,
      fmt::format("holds the arrays {}. Name one, as in {}:{}", list_members(members),
                  std::filesystem::path{file}.filename().string(), printable(members.front())));
}

ReadBytes read_from(const std::filesystem::path& file, std::uint64_t offset) {
  const auto in = std::make_shared<std::ifstream>(open_for_reading(file));
  in->seekg(static_cast<std::streamoff>(offset));
  return [in, name = file.string()](std::span<std::byte> to) {
    if (!in->read(reinterpret_cast<char*>(to.data()), std::ssize(to)))
      refuse_array(name, "could not be read to its end");
  };
}

void check_data_size(const StoredArray& array, std::uint64_t present) {
  constexpr std::size_t max_axes = 64;  // NumPy's own limit
  const auto& shape = array.layout.shape;
  if (shape.size() > max_axes) refuse_array(array.name, "has a damaged shape, of over 64 axes");
  double bound = 1;
  for (const auto extent : shape) bound *= std::max(1.0, static_cast<double>(extent));
  if (bound > 0x1p52) refuse_array(array.name, "has a damaged shape, of over 2^52 elements");

  const std::uint64_t bytes =
      element_count(array.layout) * element_types.at(array.layout.type).bytes;
  if (present == bytes) return;
  refuse_array(array.name,
               fmt::format("{}: it has {} bytes of data where its shape needs {}",
                           present < bytes ? "is cut short" : "is too long", present, bytes));
}

void refuse_array(const std::string& name, const std::string& cause) {
  throw BadInput{fmt::format("{}: {}.", name, cause)};
}

std::uint64_t element_count(const ArrayLayout& layout) {
  std::uint64_t count = 1;
  for (const auto extent : layout.shape) count *= extent;
  return count;
}

std::string spell_shape(const std::vector<std::uint64_t>& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string numpy_name(gh_type type) {
  if (type == GH_BF16) return "bfloat16";
  if (type == GH_E4M3) return "float8_e4m3fn";
  if (type == GH_E5M2) return "float8_e5m2";
  if (type == GH_BOOL) return "bool";
  const ElementType& element = element_types.at(type);
  const char* family = is_complex(type) ? "complex" : "float";
  if (is_integer(type)) family = element.name.starts_with('u') ? "uint" : "int";
  return fmt::format("{}{}", family, element.bytes * 8);
}

}  // namespace gpuharness

// .safetensors files: the length of a JSON header, the header, and the arrays' bytes in C order.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/common/element_type.hpp"
#include "harness/common/stored_array.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

// These limits allow about 80,000 arrays, each with three brackets and five commas. They bound the
// time and memory that parsing a damaged header can take.
constexpr std::uint64_t max_json_bytes = 8 << 20;
constexpr std::ptrdiff_t max_brackets = 1 << 18;
constexpr std::ptrdiff_t max_commas = 1 << 19;

nlohmann::json parse_tensor_table(const std::string& text, const std::string& file) {
  if (std::ranges::count(text, '[') + std::ranges::count(text, '{') > max_brackets ||
      std::ranges::count(text, ',') > max_commas) {
    refuse_array(file, "has a damaged header, or too many arrays");
  }
  nlohmann::json table = nlohmann::json::parse(text, nullptr, false);
  if (!table.is_object()) refuse_array(file, "has a damaged header: it is not a JSON object");
  table.erase("__metadata__");
  return table;
}

std::vector<std::uint64_t> tensor_numbers(const nlohmann::json& tensor, const char* key,
                                          const std::string& name) {
  const auto list = tensor.find(key);
  if (list == tensor.end() || !list->is_array() ||
      !std::all_of(list->begin(), list->end(), std::mem_fn(&nlohmann::json::is_number_unsigned))) {
    refuse_array(name, fmt::format(R"(has a damaged "{}" in its header)", key));
  }
  return list->get<std::vector<std::uint64_t>>();
}

gh_type tensor_type(const nlohmann::json& tensor, const std::string& name) {
  const auto dtype = tensor.find("dtype");
  if (dtype == tensor.end() || !dtype->is_string())
    refuse_array(name, R"(has a damaged "dtype" in its header)");
  const auto& written = dtype->get_ref<const std::string&>();
  for (gh_type type = 0; type < element_types.size(); ++type) {
    const std::string name_of_type{element_types.at(type).name};
    if (lower_case(written) == (is_fp8(type) ? "f8_" + name_of_type : name_of_type)) return type;
  }
  refuse_array(name, fmt::format(R"(holds dtype "{}", which no buffer takes; save it as float32)",
                                 printable(written)));
}

}  // namespace

StoredArray open_safetensors(const std::filesystem::path& file, const MemberChoice& choice) {
  const ReadBytes read = read_from(file, 0);
  std::uint64_t length = 0;
  read(std::as_writable_bytes(std::span{&length, 1}));
  const std::uint64_t rest = std::filesystem::file_size(file) - sizeof length;
  if (length > rest) refuse_array(file, "is cut short in its header");
  if (length > max_json_bytes) refuse_array(file, "has a header of over 8 MiB");
  std::string text(length, '\0');
  read(std::as_writable_bytes(std::span{text}));
  const nlohmann::json table = parse_tensor_table(text, file);

  std::vector<std::string> members;
  std::vector<std::vector<std::uint64_t>> ranges;
  for (const auto& [member, tensor] : table.items()) {
    members.push_back(member);
    const auto& range = ranges.emplace_back(tensor_numbers(tensor, "data_offsets", file));
    if (range.size() != 2 || range[0] > range[1])
      refuse_array(file, R"(has a damaged "data_offsets" in its header)");
    if (range[1] > rest - length) {
      refuse_array(file, fmt::format(R"(is cut short: it has {} bytes of data where "{}" needs {})",
                                     rest - length, printable(member), range[1]));
    }
  }

  const std::size_t member = choice.among(members, file);
  const nlohmann::json& tensor = table.at(members[member]);
  StoredArray array;
  array.name = fmt::format("{}:{}", file.string(), printable(members[member]));
  array.layout = {tensor_type(tensor, array.name), tensor_numbers(tensor, "shape", array.name)};
  check_data_size(array, ranges[member][1] - ranges[member][0]);
  array.read = read_from(file, sizeof length + length + ranges[member][0]);
  return array;
}

}  // namespace gpuharness

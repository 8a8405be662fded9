#include "harness/loader/lookup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

CaseFailure unknown_name(const char* what, const std::string& name,
                         const std::vector<std::string>& valid) {
  return CaseFailure{fmt::format(R"(its set-up asks for the {} "{}", which does not exist. {})",
                                 what, name, suggest(name, valid))};
}

}  // namespace

const gh_value& Lookup::parameter(const std::string& name, std::uint32_t kind) {
  const auto& parameters = problem_.spec().parameters;
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  if (found == parameters.end()) throw unknown_name("parameter", name, names_of(parameters));

  std::string& text = texts_.emplace_back(spell(found->value));
  if (found->is_path && !text.empty()) text = problem_.request().resolve(text).string();
  gh_value& value = values_.emplace_back(gh_value{sizeof(gh_value), 0, 0, text.c_str()});
  if (kind == GH_VALUE_TEXT) return value;

  const auto* real = std::get_if<double>(&found->value);
  if (std::holds_alternative<std::string>(found->value) ||
      (real != nullptr && kind == GH_VALUE_INTEGER)) {
    throw CaseFailure{fmt::format(R"(its set-up reads "{}" as {}, but that parameter is {})", name,
                                  kind == GH_VALUE_INTEGER ? "an integer" : "a real",
                                  real != nullptr ? "a real" : "text")};
  }
  if (const auto* truth = std::get_if<bool>(&found->value)) value.integer = *truth ? 1 : 0;
  if (const auto* integer = std::get_if<std::int64_t>(&found->value)) value.integer = *integer;
  value.real = real != nullptr ? *real : static_cast<double>(value.integer);
  return value;
}

const gh_buffer& Lookup::buffer(const std::string& name, bool is_output, gh_type type,
                                std::uint32_t& index) {
  const auto& buffers = problem_.spec().buffers;
  std::vector<std::string> others;
  for (index = 0; index < buffers.size(); ++index) {
    if (buffers[index].is_output != is_output) continue;
    if (buffers[index].name == name) break;
    others.push_back(buffers[index].name);
  }
  if (index == buffers.size()) throw unknown_name(is_output ? "output" : "input", name, others);

  const BufferSpec& found = buffers[index];
  if (type != GH_ANY_TYPE && type != found.layout.type) {
    if (type >= element_types.size()) throw CaseFailure{"its set-up asks for an unknown type"};
    throw Unsupported{fmt::format(R"(it takes "{}" as {}, and this problem has {})", name,
                                  element_types.at(type).name,
                                  element_types.at(found.layout.type).name)};
  }
  const std::uint32_t flags = (is_output ? GH_BUFFER_OUTPUT : 0) |
                              (found.is_constant ? GH_BUFFER_CONSTANT : 0) |
                              (found.overwrites ? GH_BUFFER_OVERWRITES : 0);
  const auto& shape = found.layout.shape;
  return buffers_.emplace_back(gh_buffer{
      sizeof(gh_buffer), found.name.c_str(), found.layout.type, flags,
      static_cast<std::uint32_t>(found.overwrites.value_or(0)),
      static_cast<std::uint32_t>(shape.size()), shape.data(), found.offset, found.padding});
}

}  // namespace gpuharness

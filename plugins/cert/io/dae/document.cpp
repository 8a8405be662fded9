#include "plugins/cert/io/dae/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plugins/cert/io/sanitized.hpp"
#include "plugins/cert/io/words.hpp"

namespace cert::dae {
namespace {

// Joins the pieces of an element's text, which XML comments may split.
std::string text_of(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node part : element) text += std::string{part.value()} + " ";
  return text;
}

std::optional<std::size_t> size_of(std::string_view word) {
  const std::int64_t value = integer_of(word).value_or(-1);
  if (value < 0 || value > INT32_MAX) return std::nullopt;
  return value;
}

}  // namespace

Document::Document(std::string_view bytes) : bytes_{bytes} {
  if (const pugi::xml_parse_result parsed = xml_.load_buffer(bytes.data(), bytes.size()); !parsed) {
    throw BadMesh{fmt::format("is cut short or damaged: its XML fails on line {} ({})",
                              line_at(parsed.offset), parsed.description())};
  }
  if (std::string_view{root().name()} != "COLLADA") {
    throw BadMesh{fmt::format("is not a COLLADA file: it starts with <{}>", root().name())};
  }
  for (const pugi::xpath_node& found : xml_.select_nodes("/descendant::*[@id]")) {
    const pugi::xml_node element = found.node();
    targets_.emplace(fmt::format("{}#{}", element.name(), element.attribute("id").value()),
                     element);
  }
}

pugi::xml_node Document::instanced_by(pugi::xml_node instance) const {
  const std::string_view url = instance.attribute("url").value();
  if (!url.starts_with('#')) {
    refuse(instance, fmt::format(R"(names "{}" in another file. Export it as one file)", url));
  }
  const std::string_view name = instance.name();
  const std::string_view kind = name.substr(name.find('_') + 1);
  const auto [first, last] = targets_.equal_range(fmt::format("{}{}", kind, url));
  if (first == last || std::next(first) != last) {
    refuse(instance, fmt::format(R"(names "{}", and {} <{}> has that id)", url,
                                 first == last ? "no" : "more than one", kind));
  }
  return first->second;
}

std::vector<double> Document::reals(pugi::xml_node element) const {
  const std::string text = text_of(element);
  std::vector<double> values;
  for (const std::string_view word : words_of(text)) {
    const std::optional<double> value = real_of(word);
    if (!value) {
      refuse(element,
             fmt::format(R"(has "{:.40}", which is not a finite number such as -1.5e-3)", word));
    }
    values.push_back(*value);
  }
  return values;
}

std::vector<std::size_t> Document::indices(pugi::xml_node element) const {
  const std::string text = text_of(element);
  std::vector<std::size_t> values;
  for (const std::string_view word : words_of(text)) {
    // Some exporters write -1 for a corner that has no texture coordinate.
    const std::optional<std::size_t> value = word == "-1" ? INT32_MAX : size_of(word);
    if (!value) refuse(element, fmt::format(R"(has "{:.40}", which is not an index)", word));
    values.push_back(*value);
  }
  return values;
}

std::size_t Document::size(pugi::xml_node element, const char* attribute,
                           std::optional<std::size_t> fallback) const {
  const std::string_view text = element.attribute(attribute).value();
  const Words words = words_of(text);
  if (words.empty() && fallback) return *fallback;
  if (const auto value = words.size() == 1 ? size_of(words[0]) : std::nullopt) return *value;
  refuse(element, fmt::format(R"(has the {} "{:.40}", which is not a whole number below 2^31)",
                              attribute, text));
}

void Document::refuse(pugi::xml_node element, std::string_view cause) const {
  throw BadMesh{fmt::format("the <{}> on line {} {}", element.name(),
                            line_at(element.offset_debug()), cause)};
}

std::size_t Document::line_at(std::ptrdiff_t offset) const {
  return 1 + std::ranges::count(bytes_.substr(0, offset), '\n');
}

}  // namespace cert::dae

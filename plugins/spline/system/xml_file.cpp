#include "plugins/spline/system/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include "gpuharness/error.hpp"

namespace spline {

XmlFile::XmlFile(std::string path) : path_{std::move(path)} {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream{path_, std::ios::binary}.rdbuf())) {
    throw gh::BadInput{path_ + ": it is empty or cannot be read", "system"};
  }
  text_ = bytes.str();
  // Space between two comments parts the numbers on either side of them.
  const pugi::xml_parse_result result = document_.load_buffer(
      text_.data(), text_.size(), pugi::parse_default | pugi::parse_ws_pcdata);
  if (!result) {
    throw gh::BadInput{
        fmt::format("{}: not well-formed XML: {}", place(result.offset), result.description()),
        "system"};
  }
}

std::string XmlFile::place(std::ptrdiff_t offset) const {
  const auto end = text_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_));
  return fmt::format("{}:{}", path_, 1 + std::count(text_.begin(), end, '\n'));
}

void XmlFile::refuse(pugi::xml_node element, const std::string& cause) const {
  if (!element) throw gh::BadInput{fmt::format("{}: {}", path_, cause), "system"};
  const pugi::xml_attribute name = element.attribute("name");
  throw gh::BadInput{
      fmt::format("{}: <{}{}>: {}", place(element.offset_debug()), element.name(),
                  name.empty() ? "" : fmt::format(" name=\"{}\"", name.value()), cause),
      "system"};
}

std::vector<pugi::xml_node> XmlFile::find(const std::string& step) const {
  pugi::xpath_node_set found = document_.select_nodes(("//" + step).c_str());
  found.sort();
  std::vector<pugi::xml_node> elements;
  for (const pugi::xpath_node& it : found) elements.push_back(it.node());
  return elements;
}

std::vector<std::string> XmlFile::words(pugi::xml_node element) {
  std::stringstream text;
  for (const pugi::xml_node child : element.children()) text << child.value();
  return {std::istream_iterator<std::string>{text}, {}};
}

double XmlFile::parsed(pugi::xml_node element, const std::string& word) const {
  std::istringstream text{word};
  double value = 0;
  if (char extra = 0; !(text >> value) || text >> extra || std::abs(value) > 1e6) {
    refuse(element, fmt::format("\"{}\" is not a number between -1e6 and 1e6", word));
  }
  return value;
}

std::vector<double> XmlFile::numbers(pugi::xml_node element) const {
  std::vector<double> values;
  for (const std::string& word : words(element)) values.push_back(parsed(element, word));
  return values;
}

std::string XmlFile::lowered(pugi::xml_node element, const char* name) {
  std::string value;
  std::istringstream{element.attribute(name).value()} >> value;
  for (char& c : value) c = std::tolower(c, std::locale::classic());
  return value;
}

std::optional<double> XmlFile::number(pugi::xml_node element, const char* name) const {
  const pugi::xml_attribute attribute = element.attribute(name);
  if (!attribute) return std::nullopt;
  return parsed(element, attribute.value());
}

std::optional<int> XmlFile::count(pugi::xml_node element, const char* name) const {
  const std::optional<double> value = number(element, name);
  if (!value) return std::nullopt;
  if (*value < 0 || *value != std::floor(*value)) {
    refuse(element, fmt::format("{} is {}, which is not a count", name, *value));
  }
  return static_cast<int>(*value);
}

}  // namespace spline

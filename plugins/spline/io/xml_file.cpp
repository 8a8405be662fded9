#include "plugins/spline/io/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include "gpuharness/error.hpp"
#include "gpuharness/lfs.hpp"

namespace spline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_nested_files = 16;
constexpr std::size_t max_files = 256;
constexpr std::uintmax_t max_mebibytes = 256;  // of all the files together

}  // namespace

XmlFile::XmlFile(const fs::path& path, std::string parameter) : parameter_{std::move(parameter)} {
  std::vector chain{path};
  list(load(path), 0, chain);
}

const XmlFile::Document& XmlFile::load(const fs::path& path) {
  const auto fail = [&](const std::string& place, const std::string& cause) {
    throw gh::BadInput{fmt::format("{}: {}", place, cause), parameter_};
  };
  gh::refuse_lfs_pointer(path, parameter_);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) fail(path, "it cannot be read: " + error.message());
  if (size == 0) fail(path, "it is empty");
  bytes_ += size;
  if (bytes_ > max_mebibytes << 20) {
    fail(path,
         fmt::format("with this file, the XML input exceeds the limit of {} MiB", max_mebibytes));
  }

  Document& document = documents_.emplace_back();
  document.path = path;
  std::string& text = document.text;
  text.resize(size);
  if (!std::ifstream{path, std::ios::binary}.read(text.data(), std::ssize(text))) {
    fail(path, "it cannot be read");
  }
  // Keep white space between two comments, because it separates the numbers on either side.
  const pugi::xml_parse_result result = document.tree.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata);
  if (!result) {
    fail(document.place(result.offset),
         fmt::format("not well-formed XML: {}", result.description()));
  }
  return document;
}

// This does not recurse within a file, so deeply nested elements cannot overflow the stack.
void XmlFile::list(const Document& document, int depth, std::vector<fs::path>& chain) {
  for (pugi::xml_node node = document.tree.first_child(); !node.empty();) {
    if (node.type() == pugi::node_element) elements_.push_back({node, depth});
    if (node.name() == std::string_view{"include"}) include(node, depth + 1, chain);
    if (!node.first_child().empty()) {
      node = node.first_child();
      ++depth;
      continue;
    }
    for (; !node.empty() && node.next_sibling().empty(); --depth) node = node.parent();
    node = node.next_sibling();
  }
}

// QMCPACK runs in the folder of its main input, so every href is relative to that folder.
void XmlFile::include(pugi::xml_node element, int depth, std::vector<fs::path>& chain) {
  const std::string href = trimmed(element, "href");
  if (href.empty()) refuse(element, "it has no href");
  const fs::path path = chain.front().parent_path() / href;
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    refuse(element, fmt::format("there is no file {}. An href starts at the main input's folder",
                                path.string()));
  }
  for (const fs::path& outer : chain) {
    if (fs::equivalent(outer, path, error)) refuse(element, href + " includes itself");
  }
  if (chain.size() == max_nested_files) {
    refuse(element, fmt::format("files are nested more than {} deep", max_nested_files));
  }
  if (documents_.size() == max_files) {
    refuse(element, fmt::format("the input has more than {} files", max_files));
  }
  chain.push_back(path);
  list(load(path), depth, chain);
  chain.pop_back();
}

std::string XmlFile::Document::place(std::ptrdiff_t offset) const {
  const auto end = text.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text));
  return fmt::format("{}:{}", path.string(), 1 + std::count(text.begin(), end, '\n'));
}

std::string XmlFile::describe(pugi::xml_node element) const {
  for (const Document& document : documents_) {
    if (element.root() != document.tree) continue;
    const std::string name = trimmed(element, "name");
    return fmt::format("{}: <{}{}>", document.place(element.offset_debug()), element.name(),
                       name.empty() ? "" : fmt::format(" name=\"{}\"", name));
  }
  return documents_.front().path;
}

void XmlFile::refuse(pugi::xml_node element, const std::string& cause) const {
  throw gh::BadInput{fmt::format("{}: {}", describe(element), cause), parameter_};
}

std::vector<pugi::xml_node> XmlFile::find(std::string_view tag, pugi::xml_node within) const {
  auto next = elements_.begin();
  int outside = -1;
  if (within) {
    next = std::ranges::find(elements_, within, &Element::node);
    outside = next++->depth;
  }
  std::vector<pugi::xml_node> found;
  for (; next != elements_.end() && next->depth > outside; ++next) {
    if (next->node.name() == tag) found.push_back(next->node);
  }
  return found;
}

pugi::xml_node XmlFile::named_child(pugi::xml_node parent, const char* tag, std::string_view name) {
  for (const pugi::xml_node child : parent.children(tag)) {
    if (trimmed(child, "name") == name) return child;
  }
  return {};
}

std::vector<std::string> XmlFile::words(pugi::xml_node element) {
  std::stringstream text;
  for (const pugi::xml_node child : element.children()) text << child.value();
  return {std::istream_iterator<std::string>{text}, {}};
}

// Fortran writes an exponent with D.
double XmlFile::parsed(pugi::xml_node element, const std::string& word) const {
  std::string plain = word;
  std::ranges::replace_if(plain, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  std::istringstream text{plain};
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

double XmlFile::number(pugi::xml_node element) const {
  const std::vector<double> values = numbers(element);
  if (values.size() != 1) refuse(element, "it needs one number");
  return values[0];
}

void XmlFile::require_bohr(pugi::xml_node element) const {
  const std::string units = lowered(element, "units");
  if (units.empty() || units == "bohr") return;
  refuse(element, fmt::format("units \"{}\" are not supported: give lengths in bohr", units));
}

std::string XmlFile::trimmed(pugi::xml_node element, const char* name) {
  std::string value = element.attribute(name).value();
  value.erase(value.find_last_not_of(' ') + 1);
  return value.erase(0, value.find_first_not_of(' '));
}

std::string XmlFile::lowered(pugi::xml_node element, const char* name) {
  std::string value = trimmed(element, name);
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

#include "plugins/cert/io/ply/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "plugins/cert/io/sanitized.hpp"

namespace cert::ply {
namespace {

[[noreturn]] void refuse_line(const Lines& lines) {
  throw BadMesh{fmt::format(R"(is cut short or damaged: its header has "{:.80}" on line {})",
                            fmt::to_string(fmt::join(lines.words(), " ")), lines.number())};
}

template <class T>
T named(const std::map<std::string_view, T>& names, const Lines& lines, std::size_t word) {
  if (word >= lines.words().size() || !names.contains(lines.words()[word])) refuse_line(lines);
  return names.at(lines.words()[word]);
}

Encoding encoding_of(const Lines& lines) {
  return named<Encoding>({{"ascii", Encoding::text},
                          {"binary_little_endian", Encoding::little_endian},
                          {"binary_big_endian", Encoding::big_endian}},
                         lines, 1);
}

Element element_of(const Lines& lines) {
  const Words& words = lines.words();
  const std::int64_t rows = words.size() == 3 ? integer_of(words[2]).value_or(-1) : -1;
  if (rows < 0) refuse_line(lines);
  return {std::string{words[1]}, rows, {}};
}

Property property_of(const Lines& lines) {
  using enum Kind;
  static const std::map<std::string_view, Type> types{{"char", {signed_integer, 1}},
                                                      {"int8", {signed_integer, 1}},
                                                      {"short", {signed_integer, 2}},
                                                      {"int16", {signed_integer, 2}},
                                                      {"int", {signed_integer, 4}},
                                                      {"int32", {signed_integer, 4}},
                                                      {"uchar", {unsigned_integer, 1}},
                                                      {"uint8", {unsigned_integer, 1}},
                                                      {"ushort", {unsigned_integer, 2}},
                                                      {"uint16", {unsigned_integer, 2}},
                                                      {"uint", {unsigned_integer, 4}},
                                                      {"uint32", {unsigned_integer, 4}},
                                                      {"float", {real, 4}},
                                                      {"float32", {real, 4}},
                                                      {"double", {real, 8}},
                                                      {"float64", {real, 8}}};
  const Words& words = lines.words();
  if (words.size() == 3) return {std::string{words[2]}, named(types, lines, 1), std::nullopt};
  if (words.size() != 5 || words[1] != "list") refuse_line(lines);
  return {std::string{words[4]}, named(types, lines, 3), named(types, lines, 2)};
}

}  // namespace

// Any other line counts as a comment, even without the keyword, unless it looks like a damaged
// element or property line.
Header read_header(Lines& lines) {
  if (!lines.next() || lines.words()[0] != "ply") {
    require_plain_text(lines.rest());
    throw BadMesh{R"(is not a PLY file: it does not start with "ply")"};
  }
  std::optional<Encoding> encoding;
  std::vector<Element> elements;
  while (lines.next()) {
    const std::string_view keyword = lines.words()[0];
    const auto holds = [&](const char* part) { return keyword.find(part) != std::string::npos; };
    if (keyword == "format") {
      encoding = encoding_of(lines);
    } else if (keyword == "element") {
      elements.push_back(element_of(lines));
    } else if (keyword == "property" && !elements.empty()) {
      elements.back().properties.push_back(property_of(lines));
    } else if (holds("element") || holds("property")) {
      refuse_line(lines);
    }
    if (keyword == "end_header") {
      if (!encoding) throw BadMesh{R"(is damaged: its header has no "format")"};
      return {*encoding, std::move(elements)};
    }
  }
  throw BadMesh{R"(is cut short or damaged: its header has no "end_header")"};
}

}  // namespace cert::ply

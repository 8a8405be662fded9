// Reads STL, binary or text. Several solids are merged into one.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#include "plugins/cert/io/sanitized.hpp"
#include "plugins/cert/io/words.hpp"

namespace cert {
namespace {

constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;

// Checks that the lines come in the order facet, three vertices, endfacet.
class Facet {
 public:
  void follow(std::string_view keyword, std::size_t line) {
    if ((keyword == "facet" || keyword == "endsolid") && is_open_) {
      throw BadMesh{fmt::format("is cut short within the facet before line {}", line)};
    }
    if (keyword == "vertex" && !is_open_) {
      throw BadMesh{fmt::format("has a vertex outside any facet, on line {}", line)};
    }
    if (keyword == "endfacet" && std::exchange(corners_, 0) != 3) {
      throw BadMesh{fmt::format("has a facet without three vertices, ending on line {}", line)};
    }
    if (keyword == "vertex") ++corners_;
    if (keyword == "facet" || keyword == "endfacet") is_open_ = keyword == "facet";
  }

 private:
  bool is_open_ = false;
  std::size_t corners_ = 0;
};

void add_stl_corner(const references::cert::Vector& position, SanitizedMesh& sanitized) {
  if (sanitized.points.all().size() % 3 == 0) sanitized.bytes += "facet normal 0 0 0\n";
  sanitized.bytes += "vertex " + sanitized.points.add({position}) + "\n";
  sanitized.has_faces = true;
}

void add_text_stl(std::string_view text, SanitizedMesh& sanitized) {
  require_plain_text(text);
  bool is_open = false;
  Facet facet;
  for (Lines lines{text}; lines.next();) {
    const std::string_view keyword = lines.words()[0];
    facet.follow(keyword, lines.number());
    if (keyword == "vertex") add_stl_corner(position_of(lines.words(), lines.number()), sanitized);
    if (keyword == "solid" && is_open) {
      throw BadMesh{
          fmt::format(R"(is cut short: no "endsolid" comes before line {})", lines.number())};
    }
    if (keyword == "solid" || keyword == "facet") is_open = true;
    if (keyword == "endsolid") is_open = false;
  }
  if (is_open) throw BadMesh{R"(is cut short: it ends without "endsolid". Export it again)"};
}

void add_binary_stl(std::string_view triangles, SanitizedMesh& sanitized) {
  for (std::size_t i = 0; i < triangles.size() / triangle_bytes; ++i) {
    std::array<std::array<float, 3>, 3> corners{};  // the corners follow the normal
    std::memcpy(&corners, &triangles[i * triangle_bytes + sizeof corners[0]], sizeof corners);
    for (const auto [x, y, z] : corners) {
      if (!std::isfinite(double{x} + y + z)) {
        throw BadMesh{fmt::format("has a coordinate that is not finite, in triangle {}", i + 1)};
      }
      add_stl_corner({x, y, z}, sanitized);
    }
  }
}

}  // namespace

// A binary STL may also start with "solid", so the file's size decides the format.
SanitizedMesh sanitize_stl(std::string_view bytes) {
  std::uint32_t triangles = 0;
  if (bytes.size() >= stl_header_bytes) std::memcpy(&triangles, &bytes[stl_header_bytes - 4], 4);
  const std::uint64_t binary_size = stl_header_bytes + triangle_bytes * triangles;
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");

  SanitizedMesh sanitized{"solid body\n", {}};
  if (bytes.size() == binary_size) {
    add_binary_stl(bytes.substr(stl_header_bytes), sanitized);
  } else if (is_utf16 || bytes.find('\0') == std::string_view::npos) {
    add_text_stl(bytes, sanitized);
  } else if (bytes.size() < stl_header_bytes) {
    throw BadMesh{"is cut short within its header. Copy it again"};
  } else {
    throw BadMesh{fmt::format("{}: it has {} bytes, and a binary STL of {} triangles has {}",
                              bytes.size() < binary_size ? "is cut short" : "is too long",
                              bytes.size(), triangles, binary_size)};
  }
  sanitized.bytes += "endsolid body\n";
  return sanitized;
}

}  // namespace cert

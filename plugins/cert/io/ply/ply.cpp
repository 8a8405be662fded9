// Reads PLY, as text or binary. The header counts the rows, so truncation shows even in a point
// cloud without faces.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "plugins/cert/io/ply/rows.hpp"
#include "plugins/cert/io/sanitized.hpp"

namespace cert::ply {
namespace {

constexpr std::string_view axis_names = "xyz";

// Returns 0 to 2 for the coordinates x, y and z, and npos for any other property.
std::size_t axis_of(const Property& property) {
  if (property.length || property.name.size() != 1) return std::string_view::npos;
  return axis_names.find(property.name);
}

bool lists_corners(const Property& property) {
  return property.length && (property.name == "vertex_indices" || property.name == "vertex_index");
}

std::int64_t count_vertices(const Header& header) {
  const auto is_vertex = [](const Element& element) { return element.name == "vertex"; };
  if (std::ranges::count_if(header.elements, is_vertex) != 1) {
    throw BadMesh{R"(is damaged: its header must have one "element vertex")"};
  }
  const Element& vertex = *std::ranges::find_if(header.elements, is_vertex);
  for (std::size_t axis = 0; axis < axis_names.size(); ++axis) {
    if (std::ranges::count(vertex.properties, axis, axis_of) == 1) continue;
    throw BadMesh{
        fmt::format(R"(is damaged: its vertices must have one property "{}")", axis_names[axis])};
  }
  return vertex.rows;
}

references::cert::Vector read_vertex(const Element& element, Rows& rows) {
  references::cert::Vector position{};
  for (const Property& property : element.properties) {
    if (const std::size_t axis = axis_of(property); axis < position.size()) {
      position[axis] = rows.coordinate(property.type);
    } else {
      rows.skip(property);
    }
  }
  return position;
}

// Returns no corners for a row that is not a face.
std::vector<std::int64_t> read_corners(const Element& element, std::int64_t vertices, Rows& rows) {
  if (element.name == "face" && std::ranges::none_of(element.properties, lists_corners)) {
    throw BadMesh{R"(is damaged: its faces have no list "vertex_indices")"};
  }
  std::vector<std::int64_t> corners;
  for (const Property& property : element.properties) {
    if (element.name != "face" || !property.length || !lists_corners(property)) {
      rows.skip(property);
      continue;
    }
    for (std::int64_t i = rows.whole_number(*property.length); i > 0; --i) {
      corners.push_back(rows.whole_number(property.type));
      if (corners.back() < vertices) continue;
      rows.refuse(
          fmt::format("has the index {}, and there are {} vertices", corners.back(), vertices));
    }
  }
  return corners;
}

}  // namespace
}  // namespace cert::ply

namespace cert {

SanitizedMesh sanitize_ply(std::string_view bytes) {
  Lines lines{bytes};
  const ply::Header header = ply::read_header(lines);
  const std::int64_t vertices = ply::count_vertices(header);
  ply::Rows rows{header.encoding, lines};
  SanitizedMesh sanitized;
  std::string vertex_rows;
  std::string face_rows;
  std::size_t faces = 0;
  for (const ply::Element& element : header.elements) {
    for (std::int64_t row = 0; row < element.rows && !element.properties.empty(); ++row) {
      rows.start_row(element, row);
      if (element.name == "vertex") {
        vertex_rows += sanitized.points.add({ply::read_vertex(element, rows)}) + "\n";
      } else if (const auto corners = ply::read_corners(element, vertices, rows);
                 corners.size() > 2) {
        face_rows += fmt::format("{} {}\n", corners.size(), fmt::join(corners, " "));
        ++faces;
      }
      rows.end_row();
    }
  }
  rows.end_file();
  sanitized.has_faces = faces > 0;
  sanitized.bytes = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list int int vertex_indices\nend_header\n{}{}",
      vertices, faces, vertex_rows, face_rows);
  return sanitized;
}

}  // namespace cert

#include "plugins/cert/io/dae/geometry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace cert::dae {
namespace {

using Indices = std::vector<std::size_t>;

pugi::xml_node position_source(const Document& document, pugi::xml_node mesh) {
  const pugi::xml_node input =
      mesh.child("vertices").find_child_by_attribute("input", "semantic", "POSITION");
  const std::string_view url = input.attribute("source").value();
  const pugi::xml_node source = url.starts_with('#')
                                    ? mesh.find_child_by_attribute("source", "id", url.data() + 1)
                                    : pugi::xml_node{};
  if (source.child("float_array").empty() ||
      source.child("technique_common").child("accessor").empty()) {
    document.refuse(mesh, "has no <source> of positions, with a <float_array> and an <accessor>");
  }
  return source;
}

// The offsets of x, y and z within an entry. A <param> without a name marks a value to skip.
Indices coordinate_places(pugi::xml_node accessor) {
  Indices places;
  std::size_t place = 0;
  for (const pugi::xml_node param : accessor.children("param")) {
    if (!param.attribute("name").empty()) places.push_back(place);
    ++place;
  }
  return places.size() < 3 ? Indices{0, 1, 2} : places;
}

std::vector<references::cert::Vector> read_positions(const Document& document,
                                                     pugi::xml_node source) {
  const pugi::xml_node array = source.child("float_array");
  const std::vector<double> values = document.reals(array);
  if (const std::size_t count = document.size(array, "count"); count != values.size()) {
    document.refuse(array,
                    fmt::format("has {} numbers, and its count is {}", values.size(), count));
  }
  const pugi::xml_node accessor = source.child("technique_common").child("accessor");
  const std::size_t count = document.size(accessor, "count");
  const std::size_t offset = document.size(accessor, "offset", 0);
  const std::size_t stride = document.size(accessor, "stride", 1);
  const Indices places = coordinate_places(accessor);
  if (stride <= places[2]) document.refuse(accessor, "has too short a stride for x, y and z");
  if (count > 0 && offset + (count - 1) * stride + places[2] >= values.size()) {
    document.refuse(accessor, fmt::format("counts {} positions, and its array has only {} numbers",
                                          count, values.size()));
  }
  std::vector<references::cert::Vector> positions(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < 3; ++k) {
      positions[i][k] = static_cast<float>(values[offset + i * stride + places[k]]);
    }
  }
  return positions;
}

// Returns the position indices of each <p>. In a <p>, each corner has one index for each offset
// that an <input> names.
std::vector<Indices> corner_lists(const Document& document, pugi::xml_node primitive,
                                  std::size_t positions) {
  const pugi::xml_node vertex = primitive.find_child_by_attribute("input", "semantic", "VERTEX");
  std::size_t stride = 1;
  for (const pugi::xml_node input : primitive.children("input")) {
    stride = std::max(stride, document.size(input, "offset", 0) + 1);
  }
  const std::size_t offset = document.size(vertex, "offset", 0);
  std::vector<Indices> lists;
  for (const pugi::xml_node child : primitive) {
    const pugi::xml_node p = std::string_view{child.name()} == "ph" ? child.child("p") : child;
    if (std::string_view{p.name()} != "p") continue;
    const Indices all = document.indices(p);
    if (!all.empty() && vertex.empty()) document.refuse(primitive, "has no VERTEX <input>");
    if (all.size() % stride != 0) document.refuse(p, "ends within a corner");
    Indices& corners = lists.emplace_back();
    for (std::size_t i = offset; i < all.size(); i += stride) {
      if (all[i] >= positions) {
        document.refuse(
            p, fmt::format("has the index {}, and there are {} positions", all[i], positions));
      }
      corners.push_back(all[i]);
    }
  }
  return lists;
}

void add_primitive(std::string_view name, std::size_t count, const std::string& lists,
                   Geometry& geometry) {
  if (count == 0) return;
  geometry.faces += fmt::format(
      R"(<{0} count="{1}"><input semantic="VERTEX" source="#{2}" offset="0"/>{3}</{0}>)", name,
      count, vertices_id, lists);
}

std::string list_element(const char* name, const Indices& indices) {
  return fmt::format("<{0}>{1}</{0}>", name, fmt::join(indices, " "));
}

// <triangles> and <polylist> have all their faces in one list.
void add_joined_faces(const Document& document, pugi::xml_node primitive, Geometry& geometry) {
  Indices corners;
  for (const Indices& list : corner_lists(document, primitive, geometry.positions.size())) {
    corners.insert(corners.end(), list.begin(), list.end());
  }
  const std::size_t count = document.size(primitive, "count");
  std::size_t needed = 3 * count;
  std::string lists;
  if (std::string_view{primitive.name()} == "polylist") {
    const Indices sizes = document.indices(primitive.child("vcount"));
    if (sizes.size() != count || std::ranges::count(sizes, 0) > 0) {
      document.refuse(primitive, fmt::format("needs {} sizes above 0 in its <vcount>", count));
    }
    needed = std::reduce(sizes.begin(), sizes.end());
    lists = list_element("vcount", sizes);
  }
  if (corners.size() != needed) {
    document.refuse(primitive, fmt::format("has {} corners, and its {} faces need {}",
                                           corners.size(), count, needed));
  }
  add_primitive(primitive.name(), count, lists + list_element("p", corners), geometry);
  geometry.corners += corners.size();
}

// <polygons>, <trifans> and <tristrips> have a list for each polygon, fan or strip.
void add_separate_faces(const Document& document, pugi::xml_node primitive, Geometry& geometry) {
  for (const Indices& corners : corner_lists(document, primitive, geometry.positions.size())) {
    if (corners.size() < 3) continue;
    add_primitive(primitive.name(), 1, list_element("p", corners), geometry);
    geometry.corners += corners.size();
  }
}

}  // namespace

Geometry read_geometry(const Document& document, pugi::xml_node geometry) {
  const pugi::xml_node mesh = geometry.child("mesh");
  if (mesh.empty()) document.refuse(geometry, "has no <mesh>. Export it as triangles");
  Geometry read{read_positions(document, position_source(document, mesh)), {}};
  for (const pugi::xml_node child : mesh) {
    const std::string_view name = child.name();
    if (name == "triangles" || name == "polylist") add_joined_faces(document, child, read);
    if (name == "polygons" || name == "trifans" || name == "tristrips") {
      add_separate_faces(document, child, read);
    }
  }
  return read;
}

}  // namespace cert::dae

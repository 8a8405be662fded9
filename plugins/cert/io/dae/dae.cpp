// Reads COLLADA. The sanitized copy has one geometry per placement, and no materials or links to
// other files.
#include <fmt/format.h>

#include "plugins/cert/io/dae/geometry.hpp"
#include "plugins/cert/io/dae/scene.hpp"
#include "plugins/cert/io/sanitized.hpp"

namespace cert::dae {
namespace {

// Instancing lets a small file describe a huge body.
constexpr std::size_t max_placed_entries = 1 << 24;

std::map<pugi::xml_node, Geometry> read_geometries(const Document& document,
                                                   const std::vector<Placement>& placements) {
  std::map<pugi::xml_node, Geometry> geometries;
  std::size_t entries = 0;
  for (const Placement& placement : placements) {
    const auto [known, is_new] = geometries.try_emplace(placement.geometry);
    if (is_new) known->second = read_geometry(document, placement.geometry);
    entries += known->second.positions.size() + known->second.corners;
  }
  if (entries > max_placed_entries) {
    throw BadMesh{fmt::format("places {} positions and corners, and the limit is 2^24", entries)};
  }
  return geometries;
}

// Transforms the positions and records them in `points`. Returns their placeholders.
std::string place_positions(const Document& document, const Placement& placement,
                            const Geometry& geometry, MeshPoints& points) {
  const bool is_mirrored = placement.transform.linear().determinant() < 0;
  std::string placeholders;
  for (const auto& [x, y, z] : geometry.positions) {
    const Eigen::Vector3d placed = placement.transform * Eigen::Vector3d{x, y, z};
    if (!placed.cast<float>().allFinite()) {
      document.refuse(placement.geometry, "is placed beyond the range of a float");
    }
    placeholders += points.add({{placed.x(), placed.y(), placed.z()}, is_mirrored}) + " ";
  }
  return placeholders;
}

std::string geometry_element(std::size_t number, const Geometry& geometry,
                             const std::string& placeholders) {
  return fmt::format(
      R"(<geometry id="g{0}"><mesh><source id="s{0}">)"
      R"(<float_array id="a{0}" count="{1}">{2}</float_array><technique_common>)"
      R"(<accessor source="#a{0}" count="{3}" stride="3"><param name="X" type="float"/>)"
      R"(<param name="Y" type="float"/><param name="Z" type="float"/></accessor>)"
      R"(</technique_common></source><vertices id="{4}"><input semantic="POSITION" source="#s{0}"/>)"
      "</vertices>{5}</mesh></geometry>",
      number, 3 * geometry.positions.size(), placeholders, geometry.positions.size(), vertices_id,
      geometry.faces);
}

}  // namespace
}  // namespace cert::dae

namespace cert {

SanitizedMesh sanitize_dae(std::string_view bytes) {
  const dae::Document document{bytes};
  const std::vector<dae::Placement> placements = dae::placements_in(document);
  const auto geometries = dae::read_geometries(document, placements);
  SanitizedMesh sanitized;
  std::string library;
  std::string instances;
  for (std::size_t i = 0; i < placements.size(); ++i) {
    const dae::Geometry& geometry = geometries.at(placements[i].geometry);
    const std::string placeholders =
        dae::place_positions(document, placements[i], geometry, sanitized.points);
    if (geometry.faces.empty()) continue;
    library += dae::geometry_element(i, geometry, placeholders);
    instances += fmt::format(R"(<instance_geometry url="#g{}"/>)", i);
    sanitized.has_faces = true;
  }
  sanitized.bytes = fmt::format(
      R"(<COLLADA version="1.4.1"><library_geometries>{}</library_geometries>)"
      R"(<library_visual_scenes><visual_scene id="scene"><node id="body">{}</node></visual_scene>)"
      R"(</library_visual_scenes><scene><instance_visual_scene url="#scene"/></scene></COLLADA>)",
      library, instances);
  return sanitized;
}

}  // namespace cert

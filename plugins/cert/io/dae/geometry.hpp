// One <geometry> of a COLLADA file, with every count and index checked.
#pragma once

#include <string>
#include <vector>

#include "plugins/cert/io/dae/document.hpp"
#include "references/cert/scene.hpp"

namespace cert::dae {

struct Geometry {
  std::vector<references::cert::Vector> positions;
  std::string faces;  // as XML, with position indices alone. They refer to `vertices_id`
  std::size_t corners = 0;
};

inline constexpr const char* vertices_id = "vertices";

Geometry read_geometry(const Document& document, pugi::xml_node geometry);

}  // namespace cert::dae

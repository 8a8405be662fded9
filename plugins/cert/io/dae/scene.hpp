// Where the scene of a COLLADA file puts its geometries.
#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "plugins/cert/io/dae/document.hpp"

namespace cert::dae {

struct Placement {
  pugi::xml_node geometry;
  Eigen::Affine3d transform;  // to metres, in the file's own axes
};

// The transforms are multiplied in double. Assimp's are floats, which move a part that lies far
// from the origin.
std::vector<Placement> placements_in(const Document& document);

}  // namespace cert::dae

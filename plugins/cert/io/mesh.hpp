// A body from an STL, OBJ, PLY or DAE file.
#pragma once

#include <string>
#include <vector>

#include "references/cert/scene.hpp"

namespace cert {

struct Mesh {
  std::vector<references::cert::Vector> vertices;
  std::vector<references::cert::Vector> normals;  // of unit length
};

// The vertices are deduplicated, sorted, and centred on their bounding box. Each face with a
// non-zero area has a normal. Throws gh::BadInput if a vertex might have been lost.
Mesh read_mesh(const std::string& path);

}  // namespace cert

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

// The vertices are welded, sorted, and centred on their bounding box. There is a normal for each
// face that has an area. Throws gh::BadInput rather than lose a vertex.
Mesh read_mesh(const std::string& path);

}  // namespace cert

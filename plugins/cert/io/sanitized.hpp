// A lost or moved vertex would allow a false "safe". Assimp passes over lines that it does not
// recognise and over a missing end, trusts the counts in a file, and rounds decimal numbers
// wrongly. So a file is checked first, and its positions are read here. Assimp gets a tidy copy
// that has a whole number in place of each position, and finds the faces in that.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "references/cert/scene.hpp"

namespace cert {

// The message continues a sentence that starts with the file's name.
struct BadMesh : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct MeshPoint {
  references::cert::Vector position;
  bool is_mirrored = false;  // by a transform, so that its faces are wound the other way
};

class MeshPoints {
 public:
  // Returns the three coordinates that stand for the point in the tidy copy.
  std::string add(const MeshPoint& point);

  // The point for which these coordinates stand.
  [[nodiscard]] const MeshPoint& at(const references::cert::Vector& placeholder) const;

  [[nodiscard]] const std::vector<MeshPoint>& all() const { return points_; }

 private:
  std::vector<MeshPoint> points_;
};

struct SanitizedMesh {
  std::string bytes;
  MeshPoints points;
  bool has_faces = false;
};

SanitizedMesh sanitize_stl(std::string_view bytes);
SanitizedMesh sanitize_obj(std::string_view bytes);
SanitizedMesh sanitize_ply(std::string_view bytes);
SanitizedMesh sanitize_dae(std::string_view bytes);

}  // namespace cert

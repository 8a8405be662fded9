// A lost or moved vertex could cause a false "safe". Assimp skips lines that it does not recognise,
// ignores a missing end, trusts the counts in a file, and rounds decimal numbers wrongly. So we
// validate each file and read its positions ourselves. Assimp gets a sanitized copy, in which each
// position is replaced by an integer placeholder, and only finds the faces.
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
  bool is_mirrored = false;  // a transform mirrored it, so its faces have the opposite winding
};

class MeshPoints {
 public:
  // Returns the three placeholder coordinates that stand for the point in the sanitized copy.
  std::string add(const MeshPoint& point);

  // Returns the point that this placeholder stands for.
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

#include "plugins/cert/io/mesh.hpp"

#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>

#include "gpuharness/error.hpp"
#include "gpuharness/lfs.hpp"
#include "plugins/cert/io/sanitized.hpp"

namespace cert {
namespace {

using references::cert::Vector;

std::string bytes_of(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw BadMesh{"cannot be read: " + error.message()};
  if (size == 0) throw BadMesh{"is empty"};
  std::string bytes(size, '\0');
  if (!std::ifstream{path, std::ios::binary}.read(bytes.data(), std::ssize(bytes))) {
    throw BadMesh{fmt::format("cannot be read: {}", std::strerror(errno))};
  }
  return bytes;
}

// Computes the normal by Newell's method, which works for any polygon. The normals that files store
// are often zero or wrong.
void add_normal(const MeshPoints& points, const aiMesh& part, const aiFace& face,
                std::vector<Vector>& normals) {
  const auto corner = [&](unsigned i) -> const MeshPoint& {
    const aiVector3D& placeholder = part.mVertices[face.mIndices[i % face.mNumIndices]];
    return points.at({placeholder.x, placeholder.y, placeholder.z});
  };
  Vector area{};
  for (unsigned i = 0; i < face.mNumIndices; ++i) {
    const Vector& a = corner(i).position;
    const Vector& b = corner(i + 1).position;
    for (std::size_t k = 0; k < 3; ++k) {
      area[k] += (a[(k + 1) % 3] - b[(k + 1) % 3]) * (a[(k + 2) % 3] + b[(k + 2) % 3]);
    }
  }
  const double size = references::cert::length(area);
  if (size == 0) return;
  normals.push_back(references::cert::scaled(area, (corner(0).is_mirrored ? -1 : 1) / size));
}

std::vector<Vector> face_normals(const SanitizedMesh& sanitized, const char* format) {
  if (!sanitized.has_faces) return {};
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFileFromMemory(sanitized.bytes.data(), sanitized.bytes.size(), 0, format);
  if (scene == nullptr) throw BadMesh{fmt::format("is damaged: {}", importer.GetErrorString())};
  std::vector<Vector> normals;
  for (const aiMesh* part : std::span{scene->mMeshes, scene->mNumMeshes}) {
    for (const aiFace& face : std::span{part->mFaces, part->mNumFaces}) {
      add_normal(sanitized.points, *part, face, normals);
    }
  }
  return normals;
}

void weld_and_centre(std::vector<Vector>& vertices) {
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  if (vertices.size() == 1) throw BadMesh{"has no extent: all its vertices are the same point"};
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [low, high] =
        std::ranges::minmax(vertices, {}, [k](const Vector& v) { return v[k]; });
    // Adding 0.0 turns -0 into 0.
    for (Vector& v : vertices) v[k] = v[k] - (low[k] + high[k]) / 2 + 0.0;
  }
}

}  // namespace

Mesh read_mesh(const std::string& path) {
  gh::refuse_lfs_pointer(path, "mesh");
  const std::map<std::string, SanitizedMesh (*)(std::string_view)> formats{{".stl", sanitize_stl},
                                                                           {".obj", sanitize_obj},
                                                                           {".ply", sanitize_ply},
                                                                           {".dae", sanitize_dae}};
  try {
    std::string format = std::filesystem::path{path}.extension();
    for (char& letter : format) letter = static_cast<char>(std::tolower(letter & 0xff));
    if (!formats.contains(format)) throw BadMesh{"is not named *.stl, *.obj, *.ply or *.dae"};
    const SanitizedMesh sanitized = formats.at(format)(bytes_of(path));
    if (sanitized.points.all().empty()) throw BadMesh{"has no vertices"};
    Mesh mesh{{}, face_normals(sanitized, &format[1])};
    for (const MeshPoint& point : sanitized.points.all()) mesh.vertices.push_back(point.position);
    weld_and_centre(mesh.vertices);
    return mesh;
  } catch (const BadMesh& cause) {
    throw gh::BadInput{fmt::format("{}: {}.", path, cause.what()), "mesh"};
  }
}

}  // namespace cert

#include "plugins/cert/mesh/mesh.hpp"

#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>

#include "gpuharness/error.hpp"
#include "plugins/cert/mesh/text.hpp"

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

// A binary STL may start with "solid" too, so its size decides.
TidyMesh checked(std::string bytes, bool is_stl) {
  constexpr std::size_t header = 84;
  std::uint32_t triangles = 0;
  if (bytes.size() >= header) std::memcpy(&triangles, &bytes[header - 4], 4);
  const std::uint64_t binary_size = header + std::uint64_t{50} * triangles;
  if (is_stl && bytes.size() == binary_size) return {std::move(bytes), std::size_t{3} * triangles};
  if (bytes.find('\0') == std::string::npos) return is_stl ? tidy_stl(bytes) : tidy_obj(bytes);
  if (!is_stl || bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    throw BadMesh{"is not plain text. Save it as ASCII or UTF-8"};
  }
  if (bytes.size() < header) throw BadMesh{"is cut short within its header. Copy it again"};
  throw BadMesh{fmt::format("{}: it has {} bytes, and a binary STL of {} triangles has {}",
                            bytes.size() < binary_size ? "is cut short" : "is too long",
                            bytes.size(), triangles, binary_size)};
}

Vector position(const aiVector3D& v) { return {v.x, v.y, v.z}; }

// By Newell's sum, which suits any polygon. Stored normals are often zero or wrong.
void add_normal(const aiMesh& part, const aiFace& face, std::vector<Vector>& normals) {
  Vector area{};
  for (unsigned i = 0; i < face.mNumIndices; ++i) {
    const Vector a = position(part.mVertices[face.mIndices[i]]);
    const Vector b = position(part.mVertices[face.mIndices[(i + 1) % face.mNumIndices]]);
    for (std::size_t k = 0; k < 3; ++k) {
      area[k] += (a[(k + 1) % 3] - b[(k + 1) % 3]) * (a[(k + 2) % 3] + b[(k + 2) % 3]);
    }
  }
  const double size = references::cert::length(area);
  if (size > 0) normals.push_back(references::cert::scaled(area, 1 / size));
}

Mesh imported(const TidyMesh& tidy, const char* format) {
  if (tidy.vertices == 0) throw BadMesh{"has no vertices"};
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFileFromMemory(tidy.bytes.data(), tidy.bytes.size(), 0, format);
  if (scene == nullptr) throw BadMesh{fmt::format("is damaged: {}", importer.GetErrorString())};
  Mesh mesh;
  for (const aiMesh* part : std::span{scene->mMeshes, scene->mNumMeshes}) {
    for (const aiVector3D& v : std::span{part->mVertices, part->mNumVertices}) {
      if (!std::isfinite(references::cert::length(position(v)))) {
        throw BadMesh{fmt::format("has a coordinate that is not finite, in triangle {}",
                                  mesh.vertices.size() / 3 + 1)};
      }
      mesh.vertices.push_back(position(v));
    }
    for (const aiFace& face : std::span{part->mFaces, part->mNumFaces}) {
      add_normal(*part, face, mesh.normals);
    }
  }
  if (mesh.vertices.size() < tidy.vertices) {
    throw BadMesh{fmt::format("is damaged: only {} of its {} vertices can be read",
                              mesh.vertices.size(), tidy.vertices)};
  }
  return mesh;
}

void weld_and_centre(std::vector<Vector>& vertices) {
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  if (vertices.size() == 1) throw BadMesh{"has no extent: all its vertices are the same point"};
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [low, high] =
        std::ranges::minmax(vertices, {}, [k](const Vector& v) { return v[k]; });
    for (Vector& v : vertices) v[k] -= (low[k] + high[k]) / 2;
  }
}

}  // namespace

Mesh read_mesh(const std::string& path) {
  try {
    std::string format = std::filesystem::path{path}.extension();
    for (char& letter : format) letter = static_cast<char>(std::tolower(letter & 0xff));
    if (format != ".stl" && format != ".obj") throw BadMesh{"is not named *.stl or *.obj"};
    Mesh mesh = imported(checked(bytes_of(path), format == ".stl"), &format[1]);
    weld_and_centre(mesh.vertices);
    return mesh;
  } catch (const BadMesh& cause) {
    throw gh::BadInput{fmt::format("{}: {}.", path, cause.what()), "mesh"};
  }
}

}  // namespace cert

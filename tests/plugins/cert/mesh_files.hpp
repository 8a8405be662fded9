// Mesh files of one small body, and what reading them must give.
#pragma once

#include <boost/algorithm/string/replace.hpp>

#include "gpuharness/error.hpp"
#include "plugins/cert/io/mesh.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace test {

using boost::replace_all_copy;
using boost::replace_first_copy;
using Vectors = std::vector<references::cert::Vector>;

// Two triangles on four points, whose box is centred on (1, 2, 0.25).
inline const std::string four_points = "0 0 0\n2 0 0\n0 4 0\n0 0 0.5\n";
inline const Vectors welded{{-1, -2, -.25}, {-1, -2, .25}, {-1, 2, -.25}, {1, -2, -.25}};
inline const Vectors two_normals{{0, 0, 1}, {0, 1, 0}};

inline std::string text_ply(const std::string& points = four_points) {
  return "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
         "property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n" +
         points + "3 0 1 2\n3 0 3 1\n";
}

struct Dae {
  std::string points = four_points;
  std::string faces = R"(<triangles count="2">INPUT<p>0 1 2 0 3 1</p></triangles>)";
  std::string nodes = "<node>PART</node>";
  std::string library_nodes = "<node id=\"unused\"/>";

  // INPUT stands for the input of the positions, and PART for an instance of the geometry.
  [[nodiscard]] std::string text() const {
    const std::string xml =
        "<?xml version=\"1.0\"?>\n<COLLADA version=\"1.4.1\">\n"
        "<asset><unit meter=\"1\"/><up_axis>Z_UP</up_axis></asset>\n"
        "<library_geometries><geometry id=\"g\"><mesh><source id=\"p\">\n"
        "<float_array id=\"a\" count=\"12\">" +
        points +
        "</float_array>\n"
        R"(<technique_common><accessor source="#a" count="4" stride="3"><param name="X"/>)"
        R"(<param name="Y"/><param name="Z"/></accessor></technique_common></source>)"
        R"(<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>)" +
        faces + "</mesh></geometry></library_geometries>\n<library_nodes>" + library_nodes +
        R"(</library_nodes><library_visual_scenes><visual_scene id="s">)" + nodes +
        R"(</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>)"
        "</COLLADA>\n";
    return replace_all_copy(
        replace_all_copy(xml, "INPUT", R"(<input semantic="VERTEX" source="#v" offset="0"/>)"),
        "PART", R"(<instance_geometry url="#g"/>)");
  }
};

inline cert::Mesh read_bytes(const std::string& name, const std::string& bytes) {
  return cert::read_mesh(Folder{}.write(name, bytes));
}

inline void expect_the_points(const std::string& name, const std::string& bytes) {
  BOOST_TEST((read_bytes(name, bytes).vertices == welded), name << ": " << bytes);
}

inline void expect_the_triangles(const std::string& name, const std::string& bytes) {
  expect_the_points(name, bytes);
  BOOST_TEST((read_bytes(name, bytes).normals == two_normals), name << ": " << bytes);
}

inline std::string cause(const std::string& name, const std::string& bytes) {
  return refusal<gh::BadInput>([&] { read_bytes(name, bytes); });
}

inline void expect_every_cut_refused(const std::string& name, const std::string& whole) {
  const Folder folder;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const std::string path = folder.write(name, whole.substr(0, size));
    BOOST_TEST(contains(refusal<gh::BadInput>([&] { cert::read_mesh(path); }), path + ": "));
  }
}

}  // namespace test

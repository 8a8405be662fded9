#include <fmt/format.h>

#include "tests/plugins/cert/mesh_files.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(dae)

// In any order, and to the rounding of doubles.
void expect_close(const Vectors& read, const Vectors& expected) {
  BOOST_TEST(read.size() == expected.size());
  for (const auto& [x, y, z] : expected) {
    const auto is_near = [at = std::array{x, y, z}](const auto& v) {
      return std::hypot(v[0] - at[0], v[1] - at[1], v[2] - at[2]) < 1e-14;
    };
    BOOST_TEST(std::ranges::any_of(read, is_near), x << " " << y << " " << z);
  }
}

cert::Mesh placed_by(const std::string& nodes, const std::string& library_nodes = "") {
  return read_bytes("a.dae", Dae{.nodes = nodes, .library_nodes = library_nodes}.text());
}

BOOST_AUTO_TEST_CASE(every_kind_of_primitive_gives_the_triangles) {
  const char* const mixed =
      R"(<lines count="1">INPUT<p>0 1</p></lines><triangles count="0"/>)"
      R"(<triangles count="2" material="absent">INPUT<input semantic="TEXCOORD" offset="1"/>)"
      "<p>0 9 1 9 2 9 <!-- 7 --> 0 -1 3 -1 1 -1</p></triangles>";
  for (const char* faces :
       {R"(<polylist count="2">INPUT<vcount>3 3</vcount><p>0 1 2 0 3 1</p></polylist>)",
        R"(<polygons count="2">INPUT<p>0 1 2</p><ph><p>0 3 1</p><h>0 1 2</h></ph></polygons>)",
        R"(<trifans count="2">INPUT<p>0 1 2</p><p>0 3 1</p></trifans>)",
        R"(<tristrips count="1">INPUT<p>2 0 1 3</p></tristrips>)", mixed}) {
    expect_the_triangles("a.dae", Dae{.faces = faces}.text());
  }
  expect_the_points("unused_positions.dae", Dae{.faces = ""}.text());
}

BOOST_AUTO_TEST_CASE(the_unit_gives_metres_and_the_axes_stay_the_files_own) {
  const std::string in_mm = Dae{.points = "0 0 0 2000 0 0 0 4000 0 0 0 500"}.text();
  for (const char* unit : {"\"0.001\"", "\"0,001000\""}) {
    expect_close(read_bytes("a.dae", replace_first_copy(in_mm, "\"1\"", unit)).vertices, welded);
  }
  for (const char* up : {"X_UP", "Y_UP"}) {
    expect_the_triangles("a.dae", replace_first_copy(Dae{}.text(), "Z_UP", up));
  }
}

// x is tripled first, and then turned onto y.
BOOST_AUTO_TEST_CASE(the_last_and_innermost_transform_acts_first) {
  for (const char* nodes :
       {"<node><rotate>0 0 2 90</rotate><scale>3 1 1</scale>PART</node>",
        "<node><rotate>0 0 1 90</rotate><node>PART<scale>3 1 1</scale></node></node>",
        "<node><matrix>0 -1 0 7 3 0 0 8 0 0 1 9 0 0 0 1</matrix>PART</node>"}) {
    const cert::Mesh mesh = placed_by(nodes);
    expect_close(mesh.vertices, {{2, -3, -.25}, {2, 3, -.25}, {-2, -3, -.25}, {2, -3, .25}});
    expect_close(mesh.normals, {{0, 0, 1}, {-1, 0, 0}});
  }
}

BOOST_AUTO_TEST_CASE(each_instance_adds_its_vertices_however_far_from_the_origin) {
  const cert::Mesh mesh =
      placed_by(R"(<node><translate>1e9 0 0</translate><instance_node url="#n"/>)"
                R"(<node><translate>2 0 0</translate><instance_node url="#n"/></node></node>)"
                "<node><lookat>0 0 1 0 0 0 0 1 0</lookat><instance_camera/></node>",
                R"(<node id="n">PART</node><node id="unused"><scale>9 9 9</scale>PART</node>)");
  expect_close(mesh.vertices, {{-2, -2, -.25},
                               {-2, -2, .25},
                               {-2, 2, -.25},
                               {0, -2, -.25},
                               {0, -2, .25},
                               {0, 2, -.25},
                               {2, -2, -.25}});
  BOOST_TEST(mesh.normals.size() == 4);
}

BOOST_AUTO_TEST_CASE(a_mirrored_part_has_mirrored_normals) {
  expect_close(placed_by("<node><scale>1 1 -1</scale>PART</node>").normals,
               {{0, 0, -1}, {0, 1, 0}});
}

BOOST_AUTO_TEST_CASE(a_file_cut_anywhere_is_refused) {
  const std::string whole = Dae{}.text();
  expect_every_cut_refused("cut.dae", whole.substr(0, whole.size() - 1));
}

BOOST_AUTO_TEST_CASE(instances_that_multiply_without_end_are_refused) {
  std::string doubling = R"(<node id="n60">PART</node>)";
  for (int i = 0; i < 60; ++i) {
    doubling += fmt::format(
        R"(<node id="n{0}"><instance_node url="#n{1}"/><instance_node url="#n{1}"/></node>)", i,
        i + 1);
  }
  const std::string start = R"(<node id="top"><instance_node url="#n0"/></node>)";
  BOOST_TEST(contains(refusal<gh::BadInput>([&] { placed_by(start, doubling); }), "more than"));
  const std::string back = R"(<node id="n0"><instance_node url="#top"/></node>)";
  BOOST_TEST(contains(refusal<gh::BadInput>([&] { placed_by(start, back); }), "contains itself"));
}

BOOST_AUTO_TEST_CASE(a_refusal_names_the_cause) {
  const std::vector<std::array<std::string, 3>> changes{
      {"COLLADA", "robot", "is not a COLLADA file"},
      {"meter=\"1\"", "meter=\"1 cm\"", R"(<unit> on line 3 has the meter "1 cm")"},
      {"0.5", "0,5", R"(<float_array> on line 5 has "0,5")"},
      {"count=\"12\"", "count=\"2000000000\"", "has 12 numbers, and its count is 2000000000"},
      {"count=\"4\"", "count=\"2000000000\"", "its array has only 12 numbers"},
      {"count=\"2\"", "count=\"2000000000\"", "has 6 corners"},
      {"stride=\"3\"", "stride=\"2\"", "too short a stride"},
      {"0 3 1", "0 4 1", "has the index 4, and there are 4 positions"},
      {"\"#p\"", "\"#q\"", "has no <source> of positions"},
      {"\"#g\"", "\"#h\"", "no <geometry> has that id"},
      {"\"#g\"", "\"other.dae#g\"", "in another file"},
      {"instance_geometry", "instance_controller", "skinned or morphed"},
      {"instance_geometry", "instance_light", "has no vertices"},
      {"instance_visual_scene", "extra", "has no <scene>"},
      {"<node>", "<node><skew>45 0 1 0 1 0 0</skew>", "Export it as a <matrix>"},
      {"<node>", "<node><translate>1 2</translate>", "has 2 numbers, and needs 3"},
      {"<node>", "<node><matrix>1 0 0 0 0 1 0 0 0 0 1 0 7 8 9 1</matrix>", "row by row"},
      {"<node>", "<node><scale>1e38 1e38 1</scale>", "beyond the range of a float"},
      {"<node>", R"(<node><asset><unit meter="2"/></asset>)", "has another unit"}};
  for (const auto& [from, to, part] : changes) {
    BOOST_TEST(contains(cause("a.dae", replace_all_copy(Dae{}.text(), from, to)), part));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

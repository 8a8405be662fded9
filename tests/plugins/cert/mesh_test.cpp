#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <random>

#include "plugins/cert/operation/shapes.hpp"
#include "tests/plugins/cert/mesh_files.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(mesh)

// The triangles of mesh_files.hpp.
const std::vector<float> corners{0, 0, 0, 2, 0, 0, 0, 4, 0, -0.0F, 0, 0, 0, 0, 0.5, 2, 0, 0};

const std::string first_facet =
    "facet normal 0 0 0\n outer loop\n  vertex 0 0 0\n  vertex 2 0 0\n  vertex 0 4 0\n endloop\n"
    "endfacet\n";
const std::string second_facet =
    "facet normal 0 0 0\n outer loop\n  vertex -0 0 0\n  vertex 0 0 0.5\n  vertex 2 0 0\n endloop\n"
    "endfacet\n";
const std::string text_stl = "solid part\n" + first_facet + second_facet + "endsolid part\n";
const std::string obj_vertices = "v 0 0 0\nv 2 0 0\nv 0 4 0\nv 0 0 0.5\n";
const std::string obj = obj_vertices + "f 1 2 3\nf 1 4 2\n";

std::string binary_stl(const std::vector<float>& points, std::string header = "") {
  header.resize(80, ' ');
  std::string bytes = header + raw_bytes(std::vector{static_cast<unsigned>(points.size() / 9)});
  for (auto at = points.begin(); at != points.end(); at += 9) {
    bytes += std::string(12, '\0') + raw_bytes(std::vector<float>{at, at + 9}) + "\n\x1a";
  }
  return bytes;
}

BOOST_AUTO_TEST_CASE(every_format_gives_the_same_vertices_and_normals) {
  expect_the_triangles("a.stl", binary_stl(corners));
  expect_the_triangles("A.STL", binary_stl(corners, "solid, but binary\n"));
  expect_the_triangles("a.stl", text_stl);
  expect_the_triangles("a.obj", obj);
  expect_the_triangles("a.ply", text_ply());
  expect_the_triangles("a.dae", Dae{}.text());
}

// The floats are of any size, and are spelled with the fewest digits, with nine, and in full.
BOOST_AUTO_TEST_CASE(text_gives_the_very_floats_that_were_written) {
  std::mt19937 random{1};
  for (int trial = 0; trial < 60; ++trial) {
    const int exponent = trial % 2 == 0 ? 7 : static_cast<int>(random() % 200) - 100;
    const auto draw = [&] { return std::ldexp(static_cast<float>(random() >> 8), exponent - 24); };
    const char* spelling = std::array{"{} ", "{:.8e} ", "{:.17g} "}[trial % 3];
    std::string a;
    std::string b;
    references::cert::Vector half{};
    for (double& half_extent : half) {
      const float low = draw();
      const float high = 2 * low + draw();
      half_extent = (double{high} - low) / 2;
      a += fmt::format(fmt::runtime(spelling), low);
      b += fmt::format(fmt::runtime(spelling), high);
    }
    const std::string points = fmt::format("{0}\n{1}\n{0}\n{1}\n", a, b);
    const Vectors expected{references::cert::scaled(half, -1), half};
    for (const auto& [name, text] :
         {std::pair{"a.obj", fmt::format("v {}\nv {}\nf 1 2 1", a, b)},
          {"a.stl",
           fmt::format("facet\nvertex {0}\nvertex {1}\nvertex {0}\nendfacet\nendsolid", a, b)},
          {"a.ply", text_ply(points)},
          {"a.dae", Dae{.points = points}.text()}}) {
      BOOST_TEST((read_bytes(name, text).vertices == expected), text);
    }
  }
}

BOOST_AUTO_TEST_CASE(text_as_people_save_it_reads_the_same) {
  for (const auto& [name, text] : {std::pair{"a.stl", text_stl},
                                   {"a.obj", obj},
                                   {"a.ply", text_ply()},
                                   {"a.dae", Dae{}.text()}}) {
    for (const char* end : {"\r\n", "\r", "\n\n", " \n\t "}) {
      expect_the_points(name, replace_all_copy(text, "\n", end));
    }
    expect_the_points(name, "\xef\xbb\xbf" + text);
    expect_the_points(name, "\n  " + text.substr(0, text.size() - 1));
    expect_the_points(name, replace_all_copy(text, " ", "\t"));
    expect_the_points(name, replace_all_copy(text, "0.5", "+5.0E-001"));
    expect_the_points(name, replace_all_copy(text, "0.5", ".5"));
    if (name != std::string{"a.dae"}) expect_the_points(name, boost::to_upper_copy(text));
  }
  expect_the_points("a.stl", "solid\n" + first_facet + "endsolid\nsolid vertex 9\n" + second_facet +
                                 first_facet + "endsolid");
}

BOOST_AUTO_TEST_CASE(an_obj_may_hold_more_than_positions) {
  expect_the_points(
      "a.obj",
      "# v 9 9 9\nmtllib absent.mtl\no part\nv 0 0 0 # origin\nv 2 0 0 0.5\n"
      "v 0 4 0 1 0 0\nvn 0 0 9\nvt 9 9\ng lid\nusemtl steel\ns off\n"
      "f 1/1/1 2/1/1 3/1/1\no other\nv 0 0 \\\n 0.5 1 0 0 1\nf -4//1 -1//1 -3//1 -2//1\n");
  expect_the_points("unused_vertex.obj", obj_vertices + "f 1 2 3\n");
  expect_the_points("faces_first.obj", "f 1 2 3\n" + obj_vertices);
}

BOOST_AUTO_TEST_CASE(an_stl_cut_anywhere_is_refused) {
  expect_every_cut_refused("cut.stl", binary_stl(corners, "solid"));
  expect_every_cut_refused("cut.stl", text_stl.substr(0, text_stl.rfind(" part")));
}

BOOST_AUTO_TEST_CASE(a_refusal_names_the_cause) {
  std::vector<float> wild = corners;
  wild[13] = NAN;
  const std::vector<std::array<std::string, 3>> files{
      {"a.stl", "", "is empty"},
      {"a.step", obj, "is not named *.stl, *.obj, *.ply or *.dae"},
      {"a.stl", "solid\nendsolid\n", "has no vertices"},
      {"a.stl", binary_stl({}), "has no vertices"},
      {"a.stl", binary_stl(corners).substr(0, 134), "cut short: it has 134 bytes"},
      {"a.stl", binary_stl(corners) + "more", "a binary STL of 2 triangles has 184"},
      {"a.stl", binary_stl(wild), "not finite, in triangle 2"},
      {"a.stl", binary_stl(std::vector<float>(9, 1)), "has no extent"},
      {"a.stl", "solid\n" + first_facet, R"(ends without "endsolid")"},
      {"a.stl", "solid\n" + first_facet + text_stl, R"(no "endsolid" comes before line 9)"},
      {"a.stl", replace_first_copy(text_stl, "vertex", "vretex"), "without three vertices"},
      {"a.stl", replace_first_copy(text_stl, "endfacet", ""), "within the facet before line 9"},
      {"a.stl", replace_first_copy(text_stl, "facet", ""), "outside any facet, on line 4"},
      {"a.stl", replace_first_copy(text_stl, "0.5", "nan"), R"("nan" on line 12)"},
      {"a.obj", replace_first_copy(obj, "0.5", "1e39"), R"("1e39" on line 4)"},
      {"a.obj", replace_first_copy(obj, "0.5", "0,5"), R"("0,5" on line 4)"},
      {"a.obj", obj + "v 1 2", "line 7 lacks a coordinate"},
      {"a.obj", obj + "f 1 2", "line 7 lacks a corner"},
      {"a.obj", obj + "f 1 2 5\n", "is damaged"},
      {"a.obj", obj + "f 1 2 x", R"(the corner "x" on line 7)"},
      {"a.obj", obj_vertices, "has vertices but no face"},
      {"a.obj", std::string{"\xff\xfev\0", 4}, "is not plain text"}};
  for (const auto& [name, bytes, part] : files) BOOST_TEST(contains(cause(name, bytes), part));
}

BOOST_AUTO_TEST_CASE(a_git_lfs_pointer_is_named_as_such) {
  for (const char* name : {"a.stl", "a.obj", "a.ply", "a.dae"}) {
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\nsize 9\n";
    BOOST_TEST(contains(cause(name, pointer), "Git LFS pointer"));
  }
}

BOOST_AUTO_TEST_CASE(a_bad_mesh_ends_the_run_with_status_2) {
  const Folder folder;
  folder.write("cut.stl", "solid\n" + first_facet);
  const Ran ran =
      run_config(folder, "benchmarks: [{op: cert/check_cert, params: {mesh: cut.stl}}]");
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, "cut.stl: is cut short"));
}

TEST_ON_EACH_DEVICE(a_mesh_of_100000_vertices_works) {
  std::vector<float> points;
  for (const cert::Vector& v : cert::synthetic_link(100'002)) {
    for (const double x : v) points.push_back(static_cast<float>(1000 * x + 340));
  }
  const Folder folder;
  folder.write("large.stl", binary_stl(points));
  const Ran ran = run_config(folder,
                             "benchmarks: [{op: cert/check_cert, params: {mesh: large.stl,"
                             " workload: edge, queries: 20, faces: 4}}]",
                             {"--device", device, "--check-only"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.only_case(device == "host" ? "/host/" : "/tuned/")["metrics"]["vertices"] ==
             100'002);
}

BOOST_AUTO_TEST_CASE(real_links_have_their_measured_contents_and_run, NEEDS_DATA) {
  for (const auto& [name, triangles, vertices, radius] :
       {std::tuple{"panda_hand", 200U, 102U, 0.10924},
        std::tuple{"panda_link1", 300U, 152U, 0.15416},
        std::tuple{"iiwa14_link3", 630U, 317U, 0.16428}}) {
    const std::string path = data_file("cert/" + std::string{name} + ".stl");
    const cert::Mesh link = cert::read_mesh(path);
    BOOST_TEST(link.normals.size() == triangles);
    BOOST_TEST(link.vertices.size() == vertices);
    const auto length = references::cert::length;
    BOOST_TEST(std::abs(length(std::ranges::max(link.vertices, {}, length)) - radius) < 5e-6);

    const std::string yaml =
        "benchmarks:\n"
        "  - {op: cert/check_cert, params: {mesh: 'PATH', queries: 200, workload: [step, arc]}}\n"
        "  - {op: cert/check_cert2, params: {mesh: 'PATH', queries: 200, normals: mesh}}\n";
    BOOST_TEST(exits_with(run_config(replace_all_copy(yaml, "PATH", path), {"--check-only"}), 0));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

#include <algorithm>

#include "tests/plugins/cert/mesh_files.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(ply)

// Each vertex has a colour before its position, and each face a list after its corners. The first
// byte of the rows is a newline.
template <class Real>
std::string binary_ply(bool big_endian, Real shift = 0) {
  std::string bytes = replace_all_copy(
      std::string{"ply\nformat binary_"} + (big_endian ? "big" : "little") +
          "_endian 1.0\nelement vertex 4\nproperty uchar red\nproperty REAL x\nproperty REAL y\n"
          "property REAL z\nelement face 2\nproperty list uint8 int16 vertex_index\n"
          "property list int float texcoord\nend_header\n",
      "REAL", sizeof(Real) == 4 ? "float" : "double");
  const auto put = [&](auto value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    if (big_endian) std::reverse(bytes.end() - sizeof value, bytes.end());
  };
  for (const auto& point : Vectors{{0, 0, 0}, {2, 0, 0}, {0, 4, 0}, {0, 0, 0.5}}) {
    put('\n');
    for (const double x : point) put(static_cast<Real>(x) + shift);
  }
  for (const auto& face : {std::array<std::int16_t, 3>{0, 1, 2}, {0, 3, 1}}) {
    put('\3');
    for (const std::int16_t corner : face) put(corner);
    put(1);
    put(NAN);
  }
  return bytes;
}

BOOST_AUTO_TEST_CASE(binary_files_of_both_orders_and_precisions_give_the_triangles) {
  for (const bool big_endian : {false, true}) {
    expect_the_triangles("a.ply", binary_ply<float>(big_endian));
    expect_the_triangles("a.ply", binary_ply<double>(big_endian));
  }
}

BOOST_AUTO_TEST_CASE(doubles_are_centred_before_they_are_rounded) {
  expect_the_points("a.ply", binary_ply<double>(false, 0x1p30));
}

BOOST_AUTO_TEST_CASE(a_file_may_hold_more_than_positions_and_faces) {
  expect_the_triangles(
      "a.ply",
      "ply\nformat ascii 1.0\ncomment element vertex 9\nCreated by hand\nelement empty "
      "99999999999\n"
      "element face 3\nproperty list uchar uint vertex_indices\nproperty uchar red\n"
      "element vertex 4\nproperty float z\nproperty float nx\nproperty int y\nproperty double x\n"
      "element edge 1\nproperty int vertex1\nend_header\n"
      "3 0 1 2 255\n2 0 1 255\n3 0 3 1 255\n0 nan 0 0\n0 1 0 2\n0 1 4 0\n0.5 1 0 0\n7\n");
}

BOOST_AUTO_TEST_CASE(a_cloud_of_points_is_a_body_without_normals) {
  const std::string cloud = replace_first_copy(replace_first_copy(text_ply(), "face 2", "face 0"),
                                               "3 0 1 2\n3 0 3 1", "");
  expect_the_points("a.ply", cloud);
  BOOST_TEST(read_bytes("a.ply", cloud).normals.empty());
}

BOOST_AUTO_TEST_CASE(a_file_cut_anywhere_is_refused) {
  expect_every_cut_refused("cut.ply", text_ply().substr(0, text_ply().size() - 1));
  expect_every_cut_refused("cut.ply", binary_ply<float>(false));
}

BOOST_AUTO_TEST_CASE(a_refusal_names_the_cause) {
  const std::vector<std::array<std::string, 3>> changes{
      {"ply", "solid", "is not a PLY file"},
      {"ascii", "ebcdic", R"("format ebcdic 1.0" on line 2)"},
      {"float y", "real y", R"("property real y" on line 5)"},
      {"element face", "element\u00a0face", "on line 7"},
      {"vertex_indices", "corners", R"(no list "vertex_indices")"},
      {"float z", "float w", R"(one property "z")"},
      {"vertex 4", "vertex -4", "on line 3"},
      {"vertex 4", "vertex 4000000000000",
       "vertex 5 of 4000000000000, on line 14, has more values"},
      {"face 2", "face 4000000000000", R"(cut short: it has 2 rows of "face")"},
      {"face 2", "face 1", "more rows than its header counts"},
      {"0 4 0", "0 4", "vertex 3 of 4, on line 12, lacks a value"},
      {"0.5", "0,5", R"("0,5" on line 13)"},
      {"3 0 3 1", "3 0 4 1", "has the index 4, and there are 4 vertices"},
      {"3 0 3 1", "3 0 -1 1", "not a non-negative integer"},
      {"3 0 3 1", "4000000000 0 3 1", "lacks a value"}};
  for (const auto& [from, to, part] : changes) {
    BOOST_TEST(contains(cause("a.ply", replace_first_copy(text_ply(), from, to)), part));
  }
  BOOST_TEST(contains(cause("a.ply", binary_ply<float>(true, INFINITY)), "is not finite"));
  BOOST_TEST(contains(cause("a.ply", binary_ply<float>(true) + "more"), "is too long"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

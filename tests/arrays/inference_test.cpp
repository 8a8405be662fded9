#include "harness/loader/inference.hpp"

#include "tests/arrays/array_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(inference)

using Texts = std::map<std::string, std::string>;

std::string zeros(const std::string& code, const std::vector<std::uint64_t>& shape) {
  const std::size_t bytes = gpuharness::element_count({0, shape}) * std::stoul(code.substr(1));
  return npy_file("<" + code, gpuharness::spell_shape(shape), std::string(bytes, '\0'));
}

// The written and the inferred parameters, or the refusal.
std::string resolved(const std::string& op, const Texts& files, const Texts& params = {}) {
  static const gpuharness::LoadedPlugins plugins{
      {product_root() / "lib/gpuharness/plugins/libscan.so", test_plugin("shapes")}};
  const Folder folder;
  gpuharness::ProblemRequest request{op, params, {}, folder.path(), {}, {}};
  for (const auto& [input, bytes] : files) request.inputs[input] = folder.write(input, bytes);
  std::string text;
  const std::string error = refusal([&] {
    const auto problem = open_for_arrays(plugins.operation(op), request);
    for (const auto& [name, value] : problem.request().params)
      text.append(text.empty() ? "" : " ").append(name).append("=").append(value);
  });
  return error == "(accepted)" ? text : error;
}

std::string scan_of(const std::string& file, const Texts& params = {}) {
  return resolved("scan/reduce", {{"input", file}}, params);
}

BOOST_AUTO_TEST_CASE(an_open_size_and_type_come_from_the_array) {
  BOOST_TEST(scan_of(zeros("f8", {2, 3})) == "dtype=f64 n=6");
  BOOST_TEST(scan_of(zeros("i4", {0})) == "n=0");
  BOOST_TEST(resolved("shapes/product", {{"a", zeros("f4", {2, 3})}, {"b", zeros("f4", {3, 5})}}) ==
             "k=3 m=2 n=5 precision=f32");
  BOOST_TEST(resolved("shapes/volume", {{"field", zeros("f4", {3, 5})}}) == "grid=5x3");
  BOOST_TEST(resolved("shapes/volume", {{"signal", zeros("f4", {32})}}) == "levels=5");
  BOOST_TEST(
      resolved("shapes/sparse", {{"starts", zeros("i8", {5})}, {"values", zeros("f8", {12})}}) ==
      "index=i64 per_row=3 rows=4 value=f64");
}

BOOST_AUTO_TEST_CASE(what_is_written_or_already_fits_stays) {
  BOOST_TEST(scan_of(zeros("i4", {6}), {{"n", "6"}}) == "n=6");
  BOOST_TEST(scan_of(zeros("i4", {6}), {{"dtype", "f32"}}) == "dtype=f32 n=6");
  BOOST_TEST(contains(scan_of(zeros("i4", {6}), {{"n", "7"}}), "input: has shape (6,), but"));
  BOOST_TEST(resolved("shapes/sparse", {{"values", zeros("f4", {1000})}}) == "");
  BOOST_TEST(resolved("shapes/volume", {{"padded", zeros("f4", {100})}}) == "");
}

BOOST_AUTO_TEST_CASE(a_type_that_is_not_offered_gets_one_that_holds_it) {
  BOOST_TEST(scan_of(zeros("u1", {6})) == "n=6");
  BOOST_TEST(scan_of(zeros("u4", {6})) == "dtype=i64 n=6");
  BOOST_TEST(scan_of(zeros("u8", {6})) == "dtype=i64 n=6");
  BOOST_TEST(scan_of(zeros("f2", {6})) == "dtype=f32 n=6");
  BOOST_TEST(resolved("shapes/product", {{"a", zeros("u2", {64, 64})}}) == "precision=f32");
  BOOST_TEST(resolved("shapes/product", {{"a", zeros("f2", {64, 64})},
                                         {"b", zeros("f4", {64, 64})}}) == "precision=f32");
}

BOOST_AUTO_TEST_CASE(a_written_value_need_suit_only_the_array_and_not_the_defaults) {
  BOOST_TEST(scan_of(zeros("f4", {6}), {{"init", "0.5"}}) == "dtype=f32 init=0.5 n=6");
  BOOST_TEST(
      scan_of(zeros("u1", {1'100'000}), {{"distribution", "lone"}, {"position", "1050000"}}) ==
      "distribution=lone n=1100000 position=1050000");
  BOOST_TEST(
      contains(scan_of(zeros("i4", {6}), {{"init", "0.5"}}), R"("init" must be an integer)"));
  BOOST_TEST(contains(scan_of(zeros("i4", {6}), {{"size", "6"}}), R"(has no parameter "size")"));
}

BOOST_AUTO_TEST_CASE(an_array_that_allows_two_answers_is_refused) {
  const Texts values{{"values", zeros("f4", {200})}};
  BOOST_TEST(
      contains(resolved("shapes/sparse", values),
               R"(values: has shape (200,), which does not determine "per_row" and "rows")"));
  BOOST_TEST(resolved("shapes/sparse", values, {{"rows", "8"}}) == "per_row=25 rows=8");
  BOOST_TEST(contains(resolved("shapes/volume", {{"padded", zeros("f4", {8})}}),
                      R"(does not determine "points")"));
  BOOST_TEST(contains(resolved("shapes/product", {{"a", zeros("f8", {2, 2})}}),
                      R"(suits both "precision: double" and "precision: emulated")"));
}

BOOST_AUTO_TEST_CASE(arrays_that_no_parameters_fit_are_refused) {
  BOOST_TEST(
      contains(resolved("shapes/product", {{"a", zeros("f2", {2, 3})}, {"b", zeros("f2", {4, 5})}}),
               "b: has shape (4, 5), but the parameters give the buffer shape (3, 5)"));
  BOOST_TEST(
      contains(resolved("shapes/volume", {{"signal", zeros("f4", {33})}}), "has shape (33,), but"));
  BOOST_TEST(
      contains(resolved("shapes/volume", {{"field", zeros("f4", {64})}}), "has shape (64,), but"));
}

BOOST_AUTO_TEST_CASE(a_path_parameter_that_is_an_lfs_pointer_is_named_as_such) {
  const Folder folder;
  BOOST_TEST(
      contains(resolved("shapes/volume", {}, {{"notes", folder.write("n.txt", lfs_pointer)}}),
               "n.txt: this is a Git LFS pointer"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

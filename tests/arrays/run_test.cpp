// The program on each kind of array file. The expected sums are those of numpy.cumsum.
#include "tests/arrays/array_files.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(program)

using Ints = std::vector<std::int32_t>;

const Ints digits{3, 1, 4, 1, 5, 9};
const std::string digits_npy = npy_file("<i4", "(6,)", raw_bytes(digits));

std::string scan_entry(const std::string& file, const std::string& params = "") {
  return "  - {op: scan/inclusive_sum, variants: host, params: {" + params +
         "}, inputs: {input: " + file + "}}\n";
}

BOOST_AUTO_TEST_CASE(every_kind_of_array_file_is_scanned) {
  const Folder folder;
  folder.write("default.npy", npy_file("<i8", "(6,)", packed(3L, 1L, 4L, 1L, 5L, 9L)));
  folder.write("doubles.npy", npy_file("<f8", "(6,)", packed(1.5, 0.5, 2.0, 0.5, 2.5, 4.5)));
  folder.write("flags.npy", npy_file("|b1", "(6,)", packed('\1', '\0', '\1', '\0', '\1', '\1')));
  folder.write("scalar.npy", npy_file("<i4", "()", packed(3)));
  folder.write("table.npy", npy_file("<i4", "(2, 3)", raw_bytes(digits)));
  folder.write("one.npz", zip_file({{"x.npy", digits_npy}}));
  folder.write("two.npz",
               zip_file({{"x.npy", digits_npy}, {"y.npy", npy_file("<i4", "(2,)", packed(2, 7))}},
                        {.method = 8}));
  folder.write("one.safetensors",
               safetensors_file(R"({"x": {"dtype": "I32", "shape": [6], "data_offsets": [0, 24]}})",
                                raw_bytes(digits)));
  const Ran ran = run_config(
      folder,
      "benchmarks:\n" + scan_entry("default.npy") + scan_entry("doubles.npy", "n: 6, dtype: f32") +
          scan_entry("flags.npy", "n: 6") + scan_entry("scalar.npy", "n: 1") +
          scan_entry("[table.npy, one.npz, one.safetensors]", "n: 6") + scan_entry("two.npz:y"),
      {"--device", "host", "--check-only", "--dump", "."});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto output = [&](const std::string& file) {
    return contents_of(folder / ran.only_case(file)["dump"] / "out.output.npy");
  };
  const Ints sums{3, 4, 8, 9, 14, 23};
  for (const char* file : {"table.npy", "one.npz", "one.safetensors"})
    BOOST_TEST(npy_elements<std::int32_t>(output(file)) == sums, file);
  BOOST_TEST(npy_elements<std::int64_t>(output("default.npy")) ==
             std::vector<std::int64_t>(sums.begin(), sums.end()));
  BOOST_TEST(npy_elements<float>(output("doubles.npy")) ==
             (std::vector<float>{1.5, 2, 4, 4.5, 7, 11.5}));
  BOOST_TEST(npy_elements<std::int32_t>(output("flags.npy")) == (Ints{1, 1, 2, 2, 3, 4}));
  BOOST_TEST(npy_elements<std::int32_t>(output("scalar.npy")) == Ints{3});
  BOOST_TEST(npy_elements<std::int32_t>(output("two.npz:y")) == (Ints{2, 9}));

  const auto& inferred = ran.only_case("default.npy");
  BOOST_TEST(inferred["id"] == "scan/inclusive_sum/host/dtype=i64,input=default.npy,n=6");
  BOOST_TEST(inferred["params"]["dtype"] == "i64");
  BOOST_TEST(inferred["params"]["n"] == 6);
}

BOOST_AUTO_TEST_CASE(a_bad_array_is_refused_with_its_line_before_anything_runs) {
  std::string flipped = zip_file({{"x.npy", digits_npy}});
  flipped[flipped.find(raw_bytes(digits))] = 2;
  const std::vector<std::pair<std::string, std::string>> causes{
      {flipped, "bad:x: is damaged (CRC error)"},
      {npy_file("<f8", "(2,)", packed(1.0, 0.1)), "element [1] is the float64 0.1"},
      {lfs_pointer, "Git LFS pointer"}};
  for (const auto& [bytes, cause] : causes) {
    const Folder folder;
    folder.write("bad", bytes);
    const Ran ran = run_config(folder, "benchmarks:\n" + scan_entry("bad", "dtype: f32"));
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, "test.yaml:2:"));
    BOOST_TEST(contains(ran.err, cause));
    BOOST_TEST(ran.results.is_null());
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

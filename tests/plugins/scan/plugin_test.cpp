#include "tests/support/edges.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(plugin)

TEST_ON_EACH_DEVICE(every_edge_case_passes) { expect_edges_pass("scan", device); }

TEST_ON_EACH_DEVICE(every_variant_gives_the_textbook_sums) {
  using Items = std::vector<std::int32_t>;
  const std::map<std::string, Items> sums{{"scan/exclusive_sum", {100, 103, 104, 111, 111}},
                                          {"scan/inclusive_sum", {103, 104, 111, 111, 115}},
                                          {"scan/reduce", {115}}};
  const Folder folder;
  folder.write("x.npy", npy_file("<i4", "(5,)", raw_bytes(Items{3, 1, 7, 0, 4})));
  const Ran ran = run_config(folder, R"(benchmarks:
    - &it {op: scan/exclusive_sum, params: {n: 5, init: 100}, inputs: {input: x.npy}}
    - {<<: *it, op: scan/inclusive_sum}
    - {<<: *it, op: scan/reduce})",
                             {"--device", device, "--check-only", "--dump", "."});
  BOOST_TEST_REQUIRE(ran.results["summary"]["passed"] == (device == "cuda" ? 15 : 3));
  for (const auto& record : ran.results["cases"]) {
    const std::string output = contents_of(folder / record["dump"] / "out.output.npy");
    BOOST_TEST(npy_elements<std::int32_t>(output) == sums.at(record["op"]));
  }
}

BOOST_AUTO_TEST_CASE(a_problem_without_a_right_answer_is_refused) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"dtype: i32, special: nan", "test.yaml:1:62: scan/reduce: integers have no special"},
      {"distribution: lone, n: 5, position: 5", "item 5 lies beyond n"},
      {"dtype: f32, distribution: constant, n: 9, value: 1e38", "no error bound applies"}};
  for (const auto& [params, message] : causes) {
    const Ran ran = run_config("benchmarks: [{op: scan/reduce, params: {" + params + "}}]",
                               {"--device", "host", "--check-only"});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, message));
  }
}

BOOST_AUTO_TEST_CASE(the_originals_knobs_change_its_tiles, NEEDS_GPU) {
  const Ran ran = run_config(R"(benchmarks:
    - {op: scan/exclusive_sum, variants: [original, original2], timing: false,
       knobs: {vt: [1, 8], threads: [64, 512]}})");
  for (const std::string variant : {"/original/", "/original2/"}) {
    const auto scratch = [&](const char* knobs) {
      return ran.only_case(variant + knobs)["memory"]["scratch_bytes"].get<int>();
    };
    BOOST_TEST(scratch("threads=64,vt=8") < scratch("threads=64,vt=1"));
    BOOST_TEST(scratch("threads=512,vt=1") < scratch("threads=64,vt=1"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

// Expected outputs from files and from a trusted variant.
#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(given_outputs)

Ran run_sums(const Folder& folder, const std::string& keys, Arguments options = {}) {
  options.insert(options.end(), {"--plugin", test_plugin("unreferenced"), "--device", "host"});
  return run_config(folder, "benchmarks:\n- {op: unreferenced/sums, " + keys + "}", options);
}

void write_row_sums(const Folder& folder) {
  folder.write("x.npy", npy_file("<f4", "(3, 2)", raw_bytes(std::vector<float>{1, 2, 3, 4, 5, 6})));
  folder.write("y.npy", npy_file("<f8", "(3,)", raw_bytes(std::vector<double>{3, 7, 11})));
}

BOOST_AUTO_TEST_CASE(an_operation_without_a_reference_names_both_cures) {
  const Ran ran = run_sums(Folder{}, "variants: forwards");
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, R"(Give --against VARIANT, or "expected")"));
}

BOOST_AUTO_TEST_CASE(a_trusted_variant_passes_another_order_and_fails_wrong_sums) {
  const Ran ran = run_sums(Folder{}, "params: {rows: 200, columns: [2, 4096]}",
                           {"--against", "forwards", "--check-only"});
  BOOST_TEST_REQUIRE(exits_with(ran, 1));
  for (const auto& result : ran.results["cases"]) {
    const bool is_right = result["variant"] == "forwards" || result["variant"] == "backwards";
    BOOST_TEST(result["status"] == (is_right ? "passed" : "failed"), result);
    BOOST_TEST(result["expected_from"] == "the variant forwards");
  }
  const auto& clamped = ran.only_case("clamped/columns=2,");
  BOOST_TEST(contains(clamped["reason"], "on the input set"));
  BOOST_TEST(contains(clamped["again"], "--against forwards"));
  BOOST_TEST(ran.only_case("backwards/columns=4096")["accuracy"]["allowance"] == "chosen");
}

BOOST_AUTO_TEST_CASE(a_trusted_variant_that_writes_nothing_passes_nothing) {
  const Ran ran = run_sums(Folder{}, "timing: false", {"--against", "idle"});
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(ran.results["summary"]["passed"] == 0);
}

BOOST_AUTO_TEST_CASE(every_report_says_that_files_stood_in_for_the_reference) {
  const Folder folder;
  write_row_sums(folder);
  const Ran ran =
      run_sums(folder,
               "variants: [backwards, scaled], inputs: {x: x.npy}, expected: {y: y.npy}, "
               "timing: {budget_s: 0}");
  BOOST_TEST_REQUIRE(exits_with(ran, 1));
  BOOST_TEST(ran.only_case("scaled")["status"] == "failed");
  const auto& right = ran.only_case("backwards");
  BOOST_TEST(right["status"] == "passed");
  BOOST_TEST(right["input_sets"].empty());
  BOOST_TEST(contains(right["input_sets_not_run"]["large"], "declared inputs only"));

  const std::string words = "no double-precision reference: checked against files";
  BOOST_TEST(contains(ran.out, words));
  for (const char* file : {"summary.md", "junit.xml", "report.html", "benchmark.json"})
    BOOST_TEST(contains(contents_of(folder / "reports/latest" / file), words), file);
  BOOST_TEST(contains(contents_of(folder / "reports/latest/results.csv"), R"(,"files")"));
}

BOOST_AUTO_TEST_CASE(a_written_tolerance_replaces_the_default_and_can_be_inconclusive) {
  const Folder folder;
  write_row_sums(folder);
  const auto status = [&](const std::string& tolerance) {
    const std::string keys = "variants: scaled, inputs: {x: x.npy}, expected: {y: y.npy}, ";
    return run_sums(folder, keys + "tolerance: " + tolerance, {"--check-only"})
        .only_case()["status"];
  };
  BOOST_TEST(status("{rtol: 0.002, atol: 0}") == "passed");
  BOOST_TEST(status("{rtol: 0.0005, atol: 0}") == "failed");
  BOOST_TEST(status("{atol: 20}") == "inconclusive");
}

BOOST_AUTO_TEST_CASE(mistakes_are_refused_with_their_place_before_anything_runs) {
  const Folder folder;
  write_row_sums(folder);
  const std::vector<std::pair<std::string, std::string>> causes{
      {"expected: {z: y.npy}", R"(has no output "z")"},
      {"expected: {y: x.npy}", "x.npy"},
      {"expected: {y: gone.npy}", "gone.npy"},
      {"tolerance: {rtol: 0.1}", R"(applies only with "expected" or --against)"}};
  for (const auto& [keys, message] : causes) {
    const Ran ran = run_sums(folder, keys, {"--dry-run"});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(ran.err.starts_with("test.yaml:2:"), ran.err);
    BOOST_TEST(contains(ran.err, message));
  }
  const Ran ran = run_sums(folder, "timing: false", {"--against", "forward"});
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, R"(Did you mean "forwards")"));
}

BOOST_AUTO_TEST_CASE(speed_ups_are_given_against_the_declared_baseline) {
  const Folder folder;
  const Ran ran = run_sums(folder, "variants: [backwards, forwards], timing: {budget_s: 0}",
                           {"--against", "backwards"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case("forwards")["baseline"] == true);
  BOOST_TEST(contains(contents_of(folder / "reports/latest/results.csv"), R"(,1,"forwards",)"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

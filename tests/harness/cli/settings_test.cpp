// --set, and a config's choice of distributions.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(settings)

Ran run_with_sums(const Folder& folder, const std::string& benchmarks, Arguments options) {
  options.insert(options.end(), {"--plugin", test_plugin("unreferenced"), "--device", "host",
                                 "--against", "forwards", "--check-only"});
  return run_config(folder, "benchmarks:\n" + benchmarks, options);
}

const std::string two_benchmarks =
    "- {op: unreferenced/sums, variants: backwards, params: {rows: [1, 2], columns: [3, 4]}, "
    "zip: [rows, columns]}\n"
    "- {op: scan/reduce, variants: host, params: {n: 7}}\n";

BOOST_AUTO_TEST_CASE(a_setting_changes_the_benchmarks_that_have_its_name) {
  const Ran ran = run_with_sums(
      Folder{}, two_benchmarks,
      {"--dry-run", "--set", "rows=2^3", "--set", "unroll = 2", "--set", "n=5", "--set", "n=6"});
  BOOST_TEST(ran.out ==
             "unreferenced/sums/backwards/columns=3,rows=8,unroll=2\n"
             "unreferenced/sums/backwards/columns=4,rows=8,unroll=2\n"
             "scan/reduce/host/n=5\nscan/reduce/host/n=6\n");
}

BOOST_AUTO_TEST_CASE(a_bad_setting_is_refused_and_named) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"row=3", R"(Did you mean "rows")"},
      {"rows", "write NAME=VALUE"},
      {"rows=1,000", R"("rows" must be)"},
      {"unroll=9", R"("unroll" must be)"}};
  for (const auto& [setting, message] : causes) {
    const Ran ran = run_with_sums(Folder{}, two_benchmarks, {"--set", setting});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(ran.err.starts_with("--set "), ran.err);
    BOOST_TEST(contains(ran.err, message));
  }
}

BOOST_AUTO_TEST_CASE(the_command_that_repeats_a_failure_has_the_settings) {
  const Ran ran =
      run_with_sums(Folder{}, "- {op: unreferenced/sums, variants: short}", {"--set", "rows=9"});
  BOOST_TEST(contains(ran.only_case("rows=9")["again"], "--set 'rows=9'"));
}

std::vector<float> drawn_from(const std::string& distribution) {
  const Folder folder;
  const Ran ran =
      run_with_sums(folder,
                    "- {op: unreferenced/sums, variants: backwards, params: {rows: 5000}, "
                    "distributions: {x: " +
                        distribution + "}}",
                    {"--dump", "."});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  return npy_elements<float>(contents_of(folder / ran.only_case()["dump"] / "in.x.npy"));
}

BOOST_AUTO_TEST_CASE(a_config_chooses_an_inputs_distribution) {
  const std::vector<float> normal = drawn_from("{normal: [10, 2]}");
  const double mean = std::accumulate(normal.begin(), normal.end(), 0.0) / 1e4;
  const double square = std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0) / 1e4;
  BOOST_TEST(std::abs(mean - 10) < 0.1);  // five standard errors
  BOOST_TEST(std::abs(std::sqrt(square - mean * mean) - 2) < 0.1);

  const std::vector<float> whole = drawn_from("{integers: [3, 5]}");
  BOOST_TEST(std::ranges::count(whole, 3) + std::ranges::count(whole, 4) +
                 std::ranges::count(whole, 5) ==
             10000);
  BOOST_TEST(std::ranges::max(whole) == 5);
}

BOOST_AUTO_TEST_CASE(a_bad_distribution_is_refused_with_its_line) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"x: normal(0, 5)", "as in {normal: [0, 5]}"},
      {"x: {gauss: [0, 1]}", "gauss"},
      {"x: {uniform: [2, 1]}", "the lower end comes first"},
      {"x: {log_uniform: [0, 1]}", "must be positive"},
      {"y: {uniform: [0, 1]}", R"(has no input "y")"}};
  for (const auto& [entry, message] : causes) {
    const Ran ran =
        run_with_sums(Folder{}, "- {op: unreferenced/sums, distributions: {" + entry + "}}", {});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(ran.err.starts_with("test.yaml:2:"), ran.err);
    BOOST_TEST(contains(ran.err, message));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

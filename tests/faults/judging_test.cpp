#include "tests/support/faults.hpp"

namespace test {
namespace {

BOOST_AUTO_TEST_CASE(wrong_answers_fail_the_case_and_are_counted_in_its_metrics) {
  const Ran ran =
      run_config("benchmarks: [{op: faults/classify}]",
                 {"--plugin", test_plugin("faults"), "--device", "host", "--check-only"});
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(ran.only_case("right")["status"] == "passed");
  BOOST_TEST(ran.only_case("right")["metrics"] == nlohmann::json::parse(R"({
      "false_odd": 0, "false_even": 0, "undecided": 0, "checked": 10, "odd_share": 0.5,
      "large_false_yes": 0, "large_false_no": 0, "large_undecided": 1, "large_checked": 10,
      "large_yes_share": 0.5})"));
  BOOST_TEST(contains(ran.only_case("eager")["reason"], R"(are falsely "yes": [3], [4])"));
  BOOST_TEST(ran.only_case("eager")["metrics"]["large_false_yes"] == 2);
  BOOST_TEST(contains(ran.only_case("shy")["reason"], R"(is falsely "no": [6])"));
  BOOST_TEST(ran.only_case("shy")["metrics"]["large_false_no"] == 1);
  BOOST_TEST(contains(ran.only_case("leaves_a_yes")["reason"], "was never written: [9]"));
}

BOOST_AUTO_TEST_CASE(a_faulty_reference_passes_nothing) {
  const Ran ran = run_config(
      "benchmarks: [{op: faults/reference_aborts}, {op: faults/reference_forgets},"
      " {op: faults/reference_samples_nothing}]",
      {"--plugin", test_plugin("faults"), "--device", "host", "--check-only"});
  BOOST_TEST(ran.results["summary"]["failed"] == 3);
  BOOST_TEST(contains(ran.only_case("aborts")["reason"], "(Aborted) in the reference"));
  BOOST_TEST(contains(ran.only_case("forgets")["reason"], "are not stated by the reference"));
  BOOST_TEST(contains(ran.only_case("samples")["reason"], "nothing was checked"));
}

}  // namespace
}  // namespace test

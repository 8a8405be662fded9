// The workloads and the rules of judging catch the mistakes that such a kernel invites.
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(judging)

Ran run_unsound(const std::string& benchmark) {
  return run_config("benchmarks: [{" + benchmark + "}]",
                    {"--plugin", test_plugin("unsound"), "--device", "host", "--check-only"});
}

// In both forms the variant must fail, by that kind of mistake alone, where the right one passes.
void expect_mistakes(const std::string& variant, const std::string& params, const std::string& kind,
                     int at_least) {
  const std::string rest =
      ", variants: [right, " + variant + "], params: {vertices: 8, faces: 6, " + params + "}";
  for (const std::string op : {"op: unsound/check_cert", "op: unsound/check_cert2"}) {
    BOOST_TEST_CONTEXT(op) {
      const Ran ran = run_unsound(op + rest);
      BOOST_TEST(exits_with(ran, 1));
      BOOST_TEST(ran.only_case("/right/")["status"] == "passed");
      const auto& wrong = ran.only_case(variant);
      BOOST_TEST(contains(wrong["reason"], "falsely \"" + kind + "\""));
      BOOST_TEST(wrong["metrics"]["false_" + kind] >= at_least);
      BOOST_TEST(wrong["metrics"][kind == "safe" ? "false_unsafe" : "false_safe"] == 0);
    }
  }
}

// Half of the arcs are unsafe, and all of those only mid-motion.
BOOST_AUTO_TEST_CASE(testing_only_the_end_poses_fails) {
  expect_mistakes("end_poses_only", "workload: arc, queries: 1000", "safe", 430);
}

BOOST_AUTO_TEST_CASE(comparing_with_zero_fails) {
  expect_mistakes("compares_with_zero", "workload: edge, queries: 6000", "safe", 20);
}

BOOST_AUTO_TEST_CASE(refusing_every_motion_fails) {
  expect_mistakes("always_refuses", "workload: step, queries: 1000", "unsafe", 430);
}

BOOST_AUTO_TEST_CASE(a_margin_of_three_tolerances_fails) {
  expect_mistakes("too_wary", "workload: edge, queries: 6000", "unsafe", 20);
}

BOOST_AUTO_TEST_CASE(dividing_by_a_zero_leading_coefficient_fails) {
  expect_mistakes("divides_by_c3", "workload: edge, queries: 6000", "safe", 20);
}

BOOST_AUTO_TEST_CASE(passing_a_motion_that_is_not_finite_fails) {
  expect_mistakes("nan_is_no_contact", "non_finite: true, queries: 300", "safe", 100);
}

BOOST_AUTO_TEST_CASE(every_debug_field_and_flag_is_checked) {
  const std::string op = "op: unsound/dbg, params: {queries: 1, vertices: 4, faces: 3}, ";
  std::string fields = "-1";
  for (int field = 0; field < 70; ++field) fields += ", " + std::to_string(field);
  const Ran mutated = run_unsound(op + "knobs: {field: [" + fields + "]}");
  BOOST_TEST(mutated.only_case("field=-1")["status"] == "passed");
  BOOST_TEST(mutated.results["summary"]["failed"] == 70);
  BOOST_TEST(contains(mutated.only_case("field=69")["reason"], "tolerance: [0, 9, 69]"));

  const Ran flipped = run_unsound(op + "knobs: {flag: 7}");
  BOOST_TEST(contains(flipped.only_case()["reason"], R"(of "flags" is falsely)"));
}

BOOST_AUTO_TEST_CASE(an_edge_is_also_checked_where_its_answers_are_decided) {
  const Ran ran = run_config(
      "benchmarks: [{op: cert/check_cert_dbg, params: {queries: 20, vertices: 8, workload: edge}}]",
      {"--device", "host", "--check-only"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case()["metrics"]["undecided"] > 0);
  BOOST_TEST(ran.only_case()["input_sets"] == nlohmann::json::array({"spike"}));
  BOOST_TEST(ran.only_case()["accuracy"]["allowance"] == "derived");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

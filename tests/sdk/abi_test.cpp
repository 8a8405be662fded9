#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(abi_version_1)

Ran run_v1(const std::string& entries) {
  return run_config("benchmarks:\n  - {op: v1/job, " + entries + "}",
                    {"--plugin", test_plugin("abi_v1"), "--device", "host"});
}

BOOST_AUTO_TEST_CASE(every_field_keeps_its_meaning) {
  const Ran ran = run_v1(
      "params: {shape: 4x5, factor: 3, shift: 0.5, sign: minus, file: test.yaml}, "
      "knobs: {eighths: 2}, timing: {budget_s: 0}");
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto& it = ran.only_case();
  BOOST_TEST(it["vendor"] == true);
  BOOST_TEST(it["accuracy"]["total"] == 40);
  BOOST_TEST(it["accuracy"]["allowance"] == "estimated");
  BOOST_TEST(it["accuracy"]["bound_used"].get<double>() == 0.5, boost::test_tools::tolerance(1e-5));
  BOOST_TEST(it["metrics"]["factor"] == -6);
  BOOST_TEST(it["metrics"]["table"] == 5);
  BOOST_TEST(it["metrics"]["false_high"] == 0);
  BOOST_TEST(it["metrics"]["false_low"] == 0);
  BOOST_TEST(it["timing"]["stages"].contains("all"));
  const auto& rates = it["throughput"];
  BOOST_TEST(rates["bytes_per_s"].get<double>() / rates["items_per_s"].get<double>() == 9.0,
             boost::test_tools::tolerance(1e-3));
  BOOST_TEST(ran.results["environment"]["plugins"].back()["compiler_flags"] == "-old");
}

BOOST_AUTO_TEST_CASE(every_outcome_keeps_its_meaning) {
  BOOST_TEST(run_v1("knobs: {eighths: 5}").only_case()["status"] == "failed");
  BOOST_TEST(run_v1("params: {factor: 0}").only_case()["status"] == "skipped");
  const Ran refused = run_v1("params: {refuse: true}");
  BOOST_TEST(exits_with(refused, 2));
  BOOST_TEST(contains(refused.err, "test.yaml:2:35: v1/job: no"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

// Declared arithmetic, undecided elements and template knobs, as a user meets them.
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(declared)

Ran run_tanh(const std::string& entries) {
  return run_config("benchmarks: [{op: declared/tanh, " + entries + "}]",
                    {"--plugin", test_plugin("declared"), "--check-only"});
}

BOOST_AUTO_TEST_CASE(one_reference_holds_each_variant_to_its_own_declaration) {
  const Ran ran = run_tanh("variants: [accurate, fast, undeclared, wrong]");
  BOOST_TEST(ran.only_case("/accurate/")["status"] == "passed");
  BOOST_TEST(ran.only_case("/fast/")["status"] == "passed");
  BOOST_TEST(ran.only_case("/fast/")["arithmetic"]["fast_math"] == true);
  BOOST_TEST(contains(ran.out, "declares fast math"));
  BOOST_TEST(ran.only_case("/undeclared/")["status"] == "failed");
  BOOST_TEST(
      contains(ran.only_case("/undeclared/")["reason"], ".arithmetic = {.fast_math = true}"));
  BOOST_TEST(ran.only_case("/wrong/")["status"] == "failed");
  BOOST_TEST(!contains(ran.only_case("/wrong/")["reason"], ".arithmetic"));
}

BOOST_AUTO_TEST_CASE(variants_that_are_timed_in_turns_keep_their_own_tolerances) {
  const Ran ran = run_config(
      "benchmarks: [{op: declared/tanh, variants: [accurate, fast], timing: {budget_s: 0}}]",
      {"--plugin", test_plugin("declared")});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case("/accurate/")["accuracy"]["bound_used"] > 0.05);
  BOOST_TEST(ran.only_case("/fast/")["accuracy"]["bound_used"] < 0.5);
}

BOOST_AUTO_TEST_CASE(a_reference_runs_again_only_if_it_uses_the_declaration) {
  for (const auto& [check, runs] : {std::pair{"tracked", 2}, {"close", 1}}) {
    const Ran ran =
        run_tanh(std::string{"variants: [accurate, fast], params: {check: "} + check + "}");
    BOOST_TEST(ran.only_case("/fast/")["metrics"]["runs"] == runs);
  }
}

BOOST_AUTO_TEST_CASE(a_declaration_that_no_hardware_has_is_refused) {
  const Ran ran = run_with_variables(Folder{}, {"DECLARE_F32_TENSOR_CORES=1"},
                                     {"list", "--plugin", test_plugin("declared")});
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, "libdeclared.so: the variant fast declares tensor cores whose"));
}

BOOST_AUTO_TEST_CASE(unbounded_elements_are_counted_as_unchecked_and_must_still_be_written) {
  const Ran ran = run_tanh("variants: [accurate, skips_the_first], params: {unbounded: 7}");
  const auto& accurate = ran.only_case("/accurate/");
  BOOST_TEST(accurate["status"] == "passed");
  BOOST_TEST(accurate["accuracy"]["checked"] == 93);
  BOOST_TEST(accurate["metrics"]["unchecked"] == 7);
  BOOST_TEST(contains(ran.only_case("/skips_the_first/")["reason"], "was never written"));
}

BOOST_AUTO_TEST_CASE(a_case_without_a_bounded_element_is_inconclusive) {
  const Ran ran = run_tanh("variants: wrong, params: {unbounded: 100}");
  BOOST_TEST(ran.only_case()["status"] == "inconclusive");
  BOOST_TEST(contains(ran.only_case()["input_sets_not_run"]["large"], "cannot bound the error"));
}

BOOST_AUTO_TEST_CASE(closeness_is_a_chosen_tolerance_and_is_inconclusive_if_zeros_would_pass) {
  const Ran ran = run_tanh("variants: [undeclared, wrong], params: {check: close}");
  BOOST_TEST(ran.only_case("/undeclared/")["status"] == "passed");
  BOOST_TEST(ran.only_case("/undeclared/")["accuracy"]["allowance"] == "chosen");
  BOOST_TEST(ran.only_case("/wrong/")["status"] == "failed");
  BOOST_TEST(
      run_tanh("variants: wrong, params: {check: close, absolute: 2}").only_case()["status"] ==
      "inconclusive");
}

BOOST_AUTO_TEST_CASE(template_knobs_choose_their_instance_and_refuse_other_values) {
  const Ran ran = run_tanh("variants: tile, knobs: {rows: [2, 4], columns: [1, 25]}");
  BOOST_TEST_REQUIRE(ran.results["cases"].size() == 4U);
  for (const auto& it : ran.results["cases"]) {
    const int missed = 100 - it["knobs"]["rows"].get<int>() * it["knobs"]["columns"].get<int>();
    BOOST_TEST((it["status"] == "passed") == (missed == 0));
    if (missed > 0) BOOST_TEST(contains(it["reason"], std::to_string(missed) + " of 100 elements"));
  }
  const Ran refused = run_tanh("variants: tile, knobs: {rows: 3}");
  BOOST_TEST(exits_with(refused, 2));
  BOOST_TEST(
      contains(refused.out + refused.err, R"(the knob "rows" must be one of 2, 4, 8, not 3)"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

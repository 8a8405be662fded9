#include "tests/faults/catches.hpp"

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

Ran run_on_host(const std::string& benchmark) {
  return run_config("benchmarks: [{" + benchmark + "}]",
                    {"--plugin", test_plugin("faults"), "--device", "host"});
}

BOOST_AUTO_TEST_CASE(an_output_for_which_zeros_would_pass_is_inconclusive) {
  const Ran ran = run_on_host("op: faults/sum, params: {allowed: 1e-3}");
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(ran.only_case()["status"] == "inconclusive");
  BOOST_TEST(contains(ran.only_case()["reason"], R"(zeros would pass for the output "small")"));
  BOOST_TEST(!ran.only_case().contains("timing"));
  BOOST_TEST(ran.results["summary"]["inconclusive"] == 1);
  BOOST_TEST(ran.results["summary"]["failed"] == 0);
  BOOST_TEST(contains(ran.out, "Tighten the tolerance"));
}

BOOST_AUTO_TEST_CASE(an_input_that_was_never_filled_is_inconclusive_unless_it_is_meant_to_be_zero) {
  const Ran ran = run_on_host("op: faults/sum_of_unfilled");
  BOOST_TEST(ran.only_case()["status"] == "inconclusive");
  BOOST_TEST(contains(ran.only_case()["reason"], R"(the input "w" is all zero)"));
  BOOST_TEST(
      exits_with(run_on_host("op: faults/sum_of_unfilled, params: {w_is_meant_zero: true}"), 0));
}

BOOST_AUTO_TEST_CASE(an_output_whose_answers_are_all_undecided_is_inconclusive) {
  const Ran ran = run_on_host("op: faults/decides_nothing");
  BOOST_TEST(ran.only_case()["status"] == "inconclusive");
  BOOST_TEST(
      contains(ran.only_case()["reason"], R"(every answer of the output "large" is undecided)"));
  BOOST_TEST(exits_with(run_on_host("op: faults/decides_no_yes"), 0));
}

BOOST_AUTO_TEST_CASE(a_sum_that_cancels_is_checkable_through_its_input_sets) {
  const std::string sum =
      "op: scan/reduce, timing: false, params: {dtype: f32, n: 1e6, distribution: alternating}";
  BOOST_TEST(run_on_host(sum + ", input_sets: []").only_case()["status"] == "inconclusive");
  BOOST_TEST(exits_with(run_on_host(sum), 0));
  BOOST_TEST(exits_with(run_on_host("op: scan/reduce, params: {dtype: f32, n: 0}"), 0));
}

BOOST_AUTO_TEST_CASE(a_typed_tolerance_is_reported_as_chosen) {
  const Ran ran = run_on_host("op: faults/sum");
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.only_case()["accuracy"]["allowance"] == "chosen");
  BOOST_TEST(
      run_on_host("op: faults/triple, variants: host_right").only_case()["accuracy"]["allowance"] ==
      "derived");
}

BOOST_AUTO_TEST_CASE(a_right_byte_that_equals_the_poison_is_not_called_unwritten) {
  BOOST_TEST(exits_with(run_on_host("op: faults/permutation, timing: false, repeat: 5"), 0));
}

}  // namespace
}  // namespace test

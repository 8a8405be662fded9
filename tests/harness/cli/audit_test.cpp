#include "tests/support/faults.hpp"
#include "tests/support/needs.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(audit)

struct Audited {
  Audited(const std::string& benchmarks, const std::string& device = "host") {
    const Folder folder;
    folder.write("test.yaml", "benchmarks: [" + benchmarks + "]");
    ran = run_program(
        folder, {"audit", "test.yaml", "--plugin", test_plugin("faults"), "--device", device});
    report = nlohmann::json::parse(contents_of(folder / "reports/latest/audit.json"));
  }

  // The mutations of the first operation that ended so, in alphabetical order.
  [[nodiscard]] std::string with(const std::string& finding) const {
    std::string names;
    for (const auto& it : report["operations"].at(0)["spoilings"].items()) {
      if (it.value() == finding) names += it.key() + " ";
    }
    return names;
  }

  Ran ran;
  nlohmann::json report;
};

TEST_ON_EACH_DEVICE(a_tight_check_rejects_every_mutation) {
  const Audited it{"{op: faults/triple, variants: " + device + "_right}", device};
  BOOST_TEST(exits_with(it.ran, 0));
  BOOST_TEST(it.with("rejected") ==
             "element_lost half_precision input_copied input_item_lost other_seed scaled shifted "
             "swapped zeros ");
}

BOOST_AUTO_TEST_CASE(a_loose_check_fails_the_audit_and_is_told_what_it_misses) {
  const Audited it{"{op: faults/allows_one_percent}"};
  BOOST_TEST(exits_with(it.ran, 1));
  BOOST_TEST(it.with("accepted") == "half_precision scaled ");
  BOOST_TEST(
      contains(it.ran.out, "faults/allows_one_percent: no case rejects half_precision, scaled"));
}

BOOST_AUTO_TEST_CASE(tame_inputs_show_as_mutations_that_change_nothing) {
  const Audited it{"{op: faults/has_tame_inputs}"};
  BOOST_TEST(exits_with(it.ran, 0));
  BOOST_TEST(it.with("unchanged") == "half_precision other_seed shifted swapped ");
}

BOOST_AUTO_TEST_CASE(a_small_case_covers_for_a_long_sum_only_if_that_is_not_timed) {
  const std::string sum = "{op: scan/reduce, params: {dtype: f32, n: 1e6}";
  const std::string small = "}, {op: scan/reduce, params: {dtype: f32, n: 100}}";
  const Audited timed{sum + ", input_sets: []" + small};
  BOOST_TEST(exits_with(timed.ran, 1));
  BOOST_TEST(contains(timed.ran.out, "n=1000000: this timed problem accepts input_item_lost"));
  BOOST_TEST(exits_with(Audited{sum + ", input_sets: [], timing: false" + small}.ran, 0));
  BOOST_TEST(exits_with(Audited{sum + "}"}.ran, 0));  // its own input sets see one item
}

BOOST_AUTO_TEST_CASE(a_strict_output_does_not_cover_for_a_loose_one) {
  const Audited it{"{op: faults/sum, params: {allowed: 1e-7}}"};
  BOOST_TEST(exits_with(it.ran, 1));
  BOOST_TEST(it.report["problems"].at(0)["outputs"]["y"]["scaled"] == "rejected");
  BOOST_TEST(contains(it.ran.out, "scaled of small"));
}

BOOST_AUTO_TEST_CASE(a_problem_on_which_no_mutation_changes_anything_fails) {
  const Audited it{
      "{op: scan/exclusive_sum, params: {n: [9, 100], distribution: constant, value: [0, 1]}, zip: "
      "[n, value]}"};
  BOOST_TEST(exits_with(it.ran, 1));
  BOOST_TEST(it.report["blind_spots"].size() == 1U);
  BOOST_TEST(contains(it.ran.out, "value=0: this problem rejects no mutation"));
}

BOOST_AUTO_TEST_CASE(a_change_of_undecided_answers_alone_is_no_mutation) {
  const auto findings = Audited{"{op: faults/decides_no_yes}"}.report["problems"].at(0)["outputs"];
  BOOST_TEST(findings["large"]["element_lost"] == "unchanged");
  BOOST_TEST(findings["large"]["shifted"] == "rejected");
}

BOOST_AUTO_TEST_CASE(statistical_outputs_are_listed_as_exempt) {
  const Audited it{"{op: hmc/chain, params: {grid: 4x3x2, steps: 2}}"};
  BOOST_TEST(exits_with(it.ran, 0));
  BOOST_TEST(it.report["operations"].at(0)["exempt"].size() == 7U);
  BOOST_TEST(contains(it.ran.out, "judged by statistics: draws"));
}

BOOST_AUTO_TEST_CASE(a_wrong_variant_fails_the_audit_and_the_next_one_serves_it) {
  const Audited it{"{op: faults/triple, variants: [host_aborts, host_right, host_gives_nan]}"};
  BOOST_TEST(exits_with(it.ran, 1));
  BOOST_TEST_REQUIRE(it.report["problems"].size() == 2U);
  BOOST_TEST(it.report["problems"][0]["status"] == "crashed");
  BOOST_TEST(it.report["problems"][1]["spoilings"]["zeros"] == "rejected");
}

BOOST_AUTO_TEST_CASE(an_audit_of_nothing_exits_3) {
  BOOST_TEST(exits_with(Audited{"{op: faults/triple, variants: host_declines}"}.ran, 3));
}

BOOST_AUTO_TEST_CASE(the_shipped_cases_pass_the_audit) {
  const Ran ran = run_program(Folder{}, {"audit", shipped_config("all.yaml"), "--device", "host"});
  BOOST_TEST(exits_with(ran, 0));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

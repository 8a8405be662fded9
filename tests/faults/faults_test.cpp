#include "tests/support/faults.hpp"

#include "tests/support/needs.hpp"

namespace test {
namespace {

struct Catch {
  std::string fault;
  std::string status;
  std::string reason;
};

// Runs the faults in turn, and then the right variant, which must still pass.
void expect_caught(const std::string& device, const std::vector<Catch>& catches,
                   const Arguments& options = {}) {
  std::string variants;
  for (const Catch& it : catches) variants.append(device).append("_").append(it.fault).append(", ");
  const Ran ran = run_config(
      triple_config("timing: {budget_s: 0}, variants: [" + variants + device + "_right]"), options);
  BOOST_TEST(exits_with(ran, 1));
  for (const auto& [fault, status, reason] : catches) {
    BOOST_TEST_CONTEXT(fault) {
      const auto& result = ran.only_case("_" + fault + "/");
      BOOST_TEST(result["status"] == status);
      BOOST_TEST(contains(result["reason"], reason));
      BOOST_TEST(!result.contains("timing"));
    }
  }
  BOOST_TEST(ran.only_case("_right/")["status"] == "passed");
  BOOST_TEST(ran.results["summary"]["failed"] == catches.size());
}

TEST_ON_EACH_DEVICE(unwritten_elements_fail_the_case) {
  expect_caught(
      device,
      {{"writes_nothing", "failed", R"(4097 of 4097 elements of "y" were never written)"},
       {"leaves_the_tail", "failed", R"(1 of 4097 elements of "y" was never written: [4096])"},
       {"leaves_one", "failed", "was never written: [1234]"},
       {"needs_zeroed_output", "failed", "4097 of 4097 elements"},
       {"needs_old_scratch", "failed", "4097 of 4097 elements"}});
}

TEST_ON_EACH_DEVICE(stray_accesses_fail_the_case) {
  expect_caught(device,
                {{"writes_before", "failed", R"(wrote before the start of "y", at element [-1])"},
                 {"writes_past", "failed", R"(wrote past the end of "y", at element [4097])"},
                 {"overruns_scratch", "failed", "wrote past the end of its scratch"},
                 {"overruns_state", "failed", "wrote past the end of its state"},
                 {"reads_past", "failed", "is NaN or infinite: [4096]"},
                 {"changes_input", "failed", R"(changed 1 of 4097 elements of the input "x")"}});
}

TEST_ON_EACH_DEVICE(wrong_values_fail_the_case) {
  expect_caught(device, {{"gives_nan", "failed", "is NaN or infinite: [7]"},
                         {"gives_infinity", "failed", "is NaN or infinite: [7]"},
                         {"ten_bit_mantissa", "failed", "are outside the allowed error"}});
}

TEST_ON_EACH_DEVICE(being_right_on_some_launches_is_not_enough) {
  expect_caught(device, {{"right_at_first", "failed", "in checked launch 2, 1 of 4097"},
                         {"wrong_when_timed", "failed", "in a timed launch, 1 of 4097"},
                         {"remembers_its_answer", "failed", "4097 of 4097 elements"}});
}

TEST_ON_EACH_DEVICE(repeat_finds_a_rare_fault) {
  const std::string entries = "timing: false, variants: " + device + "_wrong_one_in_a_hundred";
  BOOST_TEST(exits_with(run_config(triple_config(entries)), 0));
  const Ran repeated = run_config(triple_config(entries + ", repeat: 50"));
  BOOST_TEST(contains(repeated.only_case()["reason"], "in checked launch 57, 1 of 4097"));
}

TEST_ON_EACH_DEVICE(a_hang_ends_its_case_alone) {
  expect_caught(device, {{"hangs", "timeout", "timed out after 2 s in a checked launch"}},
                {"--timeout", "2"});
}

BOOST_AUTO_TEST_CASE(a_crash_ends_its_case_alone) {
  expect_caught("host", {{"writes_to_null", "crashed", "(Segmentation fault) in a checked launch"},
                         {"aborts", "crashed", "(Aborted) in a checked launch"},
                         {"exits", "crashed", "exit status 0 in a checked launch"},
                         {"throws", "failed", "no luck"}});
}

BOOST_AUTO_TEST_CASE(a_cuda_fault_ends_its_case_alone, NEEDS_GPU) {
  expect_caught("cuda", {{"writes_to_null", "crashed", "cudaErrorIllegalAddress"},
                         {"launch_error", "crashed", "cudaErrorInvalid"}});
}

BOOST_AUTO_TEST_CASE(waiting_for_a_held_stream_gets_a_message_and_no_deadlock, NEEDS_GPU) {
  const Ran ran = run_config(
      triple_config("variants: [cuda_synchronises_unannounced, cuda_synchronises, cuda_right]"));
  BOOST_TEST(ran.only_case("unannounced")["status"] == "failed");
  BOOST_TEST(contains(ran.out, "{.synchronises = true}"));
  BOOST_TEST(ran.only_case("cuda_synchronises/")["timing"]["held"] == false);
  BOOST_TEST(ran.only_case("cuda_right/")["timing"]["held"] == true);
}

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

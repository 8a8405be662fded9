#include "tests/faults/catches.hpp"

namespace test {
namespace {

TEST_ON_EACH_DEVICE(unwritten_elements_fail_the_case) {
  expect_caught(
      device,
      {{"writes_nothing", "failed", R"(4097 of 4097 elements of "y" were never written)"},
       {"leaves_the_tail", "failed", R"(1 of 4097 elements of "y" was never written: [4096])"},
       {"leaves_one", "failed", "was never written: [1234]"},
       {"needs_zeroed_output", "failed", "it is right only if its outputs start as zero"},
       {"needs_zeroed_scratch", "failed", "it is right only if its scratch starts as zero"},
       {"needs_old_scratch", "failed", "relies on scratch that an earlier launch left behind"}});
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
  expect_caught(device,
                {{"gives_nan", "failed", "is NaN or infinite: [7]"},
                 {"gives_infinity", "failed", "is NaN or infinite: [7]"},
                 {"ten_bit_mantissa", "failed", "the size that half or TF32 arithmetic gives"},
                 {"loses_the_sign_of_zero", "failed", "is zero of the wrong sign: [5]"}});
}

TEST_ON_EACH_DEVICE(being_right_on_some_launches_is_not_enough) {
  expect_caught(device, {{"right_at_first", "failed", "in checked launch 3, "},
                         {"wrong_at_first", "failed", "is outside the tolerance: [7]"},
                         {"wrong_when_timed", "failed", "in a timed launch, 1 of 4097"},
                         {"remembers_its_answer", "failed", "did not change when new data came"},
                         {"wrong_one_in_a_hundred", "failed", "in a timed launch, 1 of 4097"}});
}

TEST_ON_EACH_DEVICE(repeat_finds_a_rare_fault) {
  const std::string entries = "timing: false, variants: " + device + "_wrong_one_in_a_hundred";
  BOOST_TEST(exits_with(run_config(triple_config(entries)), 0));
  const Ran repeated = run_config(triple_config(entries + ", repeat: 50"));
  BOOST_TEST(contains(repeated.only_case()["reason"], "in checked launch 58, 1 of 4097"));
  BOOST_TEST(contains(repeated.only_case()["reason"], "the fault comes and goes"));
}

TEST_ON_EACH_DEVICE(a_fault_that_comes_and_goes_is_blamed_on_nothing_else) {
  expect_caught(device, {{"flickers", "failed", "the fault comes and goes"}});
}

TEST_ON_EACH_DEVICE(a_hang_ends_its_case_alone) {
  Arguments options{"--timeout", "2"};
  // On a busy host, timing the right variant can take as long as the limit.
  if (device == "host") options.emplace_back("--check-only");
  expect_caught(device, {{"hangs", "timeout", "timed out after 2 s in a checked launch"}}, options);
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

TEST_ON_EACH_DEVICE(a_flood_of_output_ends_its_case_alone) {
  expect_caught(device, {{"floods", "failed", "a flood of output: over 1.00 MiB was printed"}});
}

BOOST_AUTO_TEST_CASE(work_left_on_another_thread_fails_the_case) {
  expect_caught("host", {{"leaves_a_thread", "failed", "work was left running on another thread"}});
}

BOOST_AUTO_TEST_CASE(a_cache_policy_ends_with_its_case, NEEDS_GPU) {
  const Ran ran =
      run_config(triple_config("variants: cuda_pins_the_cache, params: {n: [64, 128]}"));
  BOOST_TEST(exits_with(ran, 0));
}

TEST_ON_EACH_DEVICE(only_a_variant_that_declares_it_must_repeat_its_bits) {
  expect_caught(device,
                {{"reproducible_wobbles", "failed", "though it declares itself reproducible"}});
  const std::string variants =
      "variants: [" + device + "_wobbles, " + device + "_reproducible_right]";
  BOOST_TEST(run_config(triple_config(variants)).results["summary"]["passed"] == 2);
}

TEST_ON_EACH_DEVICE(a_read_whose_value_is_unused_is_caught_by_default) {
  expect_caught(
      device,
      {{"peeks_past", "",
        device == "cuda" ? "Invalid __global__ read" : "past the end of its buffers"},
       {"peeks_far_past", "crashed", "past the end of its buffers, a read or write strayed"},
       {"peeks_before", "crashed", "before the start of its buffers, a read or write strayed"}});
}

TEST_ON_EACH_DEVICE(guard_pages_can_lie_right_after_a_buffer) {
  expect_caught(
      device,
      {{"peeks_past", "crashed", "past the end of its buffers, a read or write strayed"},
       {"peeks_before", "crashed", "before the start of its buffers, a read or write strayed"},
       {"writes_past", "failed", R"(wrote past the end of "y", at element [4097])"}},
      {"--guard-pages"});
}

TEST_ON_EACH_DEVICE(guard_pages_pass_a_variant_that_relies_on_the_promised_alignment) {
  const Ran ran =
      run_config(triple_config("variants: " + device + "_needs_alignment"), {"--guard-pages"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.only_case().contains("timing"));
}

TEST_ON_EACH_DEVICE(faults_in_a_race_are_blamed_on_the_right_variant) {
  std::string variants;
  for (const char* name : {"right", "writes_to_null", "wrong_when_timed", "wobbles"}) {
    variants += device + "_" + name + ", ";
  }
  const Ran ran =
      run_config(triple_config("timing: {interleave: true}, variants: [" + variants + "]"));
  BOOST_TEST(ran.only_case("writes_to_null")["status"] == "crashed");
  BOOST_TEST(contains(ran.only_case("wrong_when_timed")["reason"], "in a timed launch"));
  BOOST_TEST(ran.only_case("right")["timing"]["median_s"] > 0);
  BOOST_TEST(ran.only_case("wobbles")["status"] == "passed");
}

}  // namespace
}  // namespace test

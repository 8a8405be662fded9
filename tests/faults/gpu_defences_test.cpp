#include "tests/faults/catches.hpp"

namespace test {
namespace {

BOOST_AUTO_TEST_CASE(all_work_must_wait_for_the_stream_and_be_waited_for, NEEDS_GPU) {
  expect_caught("cuda",
                {{"ignores_the_stream", "failed", "before the launch's turn had come"},
                 {"reads_early", "failed", "whose inputs arrived only in its turn"},
                 {"forgets_the_stream", "failed", "it queues work on CUDA's default stream"},
                 {"never_joins", "failed", "work was left running on another stream"},
                 {"forks_and_joins", "passed", ""}});
}

BOOST_AUTO_TEST_CASE(a_launch_that_waits_for_the_gpu_is_timed_without_the_hold, NEEDS_GPU) {
  std::vector<Catch> waiting;
  for (const char* habit : {"synchronises", "declares_that_it_waits", "uses_plain_thrust",
                            "allocates_and_frees", "copies_from_pageable", "launches_2000_times"})
    waiting.push_back({habit, "passed", ""});
  const Ran ran = expect_verdicts("cuda", "op: faults/triple, timing: {budget_s: 0}", waiting);
  for (const Catch& it : waiting) {
    const auto& result = ran.only_case("_" + it.fault + "/");
    BOOST_TEST(result["timing"]["held"] == false, it.fault);
    BOOST_TEST(contains(result["notes"].dump(), "waits for the GPU"));
  }
  const auto& right = ran.only_case("_right/");
  BOOST_TEST(right["timing"]["held"] == true);
  for (const char* defence : {"stream_order", "competing_kernel", "memory_growth", "guard_pages",
                              "memcheck", "racecheck"})
    BOOST_TEST(lists(right["defences"], defence), defence << right["defences_not_run"]);
}

BOOST_AUTO_TEST_CASE(memory_that_grows_from_launch_to_launch_fails_the_case, NEEDS_GPU) {
  expect_caught("cuda", {{"leaks_a_little", "failed", "it leaks GPU memory"},
                         {"leaks_much", "failed", "it leaks GPU memory"},
                         {"leaks_in_the_stream", "failed", "it leaks GPU memory"},
                         {"allocates_in_the_stream", "passed", ""}});
}

// Which defence sees a race first may differ from run to run.
BOOST_AUTO_TEST_CASE(the_classic_races_fail_the_case, NEEDS_GPU) {
  std::vector<Catch> races;
  for (const char* race : {"no_syncwarp", "reuses_a_tile", "wrong_shuffle_mask",
                           "no_wait_for_a_copy", "no_wait_for_a_launch", "overruns_shared_memory"})
    races.push_back({race, "", ""});
  expect_verdicts("cuda", "op: faults/block_sums, timing: false", races);
}

}  // namespace
}  // namespace test

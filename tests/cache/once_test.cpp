#include "tests/cache/slow_runs.hpp"

namespace test {
BOOST_FIXTURE_TEST_SUITE(once, SlowRuns)

BOOST_AUTO_TEST_CASE(one_launch_is_judged_and_dumped_and_the_record_says_what_was_left_out) {
  for (const bool is_right : {true, false}) {
    install(is_right ? "cached_right" : "cached_wrong");
    const Ran ran = run("variants: [plain]", {"--once", "--dump", "dump"});
    BOOST_TEST(exits_with(ran, is_right ? 0 : 1));
    BOOST_TEST(count(ran, "the kernel runs") == 1);
    BOOST_TEST(exists(folder / "dump" / ran.only_case()["dump"].get<std::string>() / "out.y.npy"));
    BOOST_TEST(contains(ran.out, is_right
                                     ? "--once makes one launch"
                                     : "test.yaml --plugin libcached.so --device host --once"));
  }
}

BOOST_AUTO_TEST_CASE(a_launch_outlasts_the_time_out_only_while_it_advances) {
  const Arguments options{"--once", "--timeout", "1"};
  const Ran ran = run("params: {launch_ms: 1500}", options, {"GPUHARNESS_PROGRESS_SECONDS=0.05"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(contains(ran.err, "#."));
  BOOST_TEST(contains(ran.err, "/1500, 0:0"));
  const Ran stalled = run("params: {launch_ms: 60000, stalls: true}", options);
  BOOST_TEST(stalled.only_case()["status"] == "timeout");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

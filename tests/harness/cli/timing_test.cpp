// These tests hold times only to lower bounds, which no slow machine can break.
#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(timing_methods)

Ran run_shapes(const std::string& settings) {
  return run_config("benchmarks: [{op: launch_shapes/mark, " + settings + "}]",
                    {"--plugin", test_plugin("launch_shapes")});
}

BOOST_AUTO_TEST_CASE(the_host_is_timed_by_the_clock) {
  const Ran ran =
      run_config("benchmarks: [{op: timer/spin, timing: {budget_s: 0}}]", {"--device", "host"});
  const auto& timing = ran.only_case()["timing"];
  BOOST_TEST(timing["method"] == "clock");
  BOOST_TEST(timing["host_s"] == timing["median_s"]);
  BOOST_TEST(timing["launch_bound"] == false);
}

BOOST_AUTO_TEST_CASE(no_shape_of_launch_is_timed_too_short, NEEDS_GPU) {
  for (const char* settings :
       {"timing: {budget_s: 0.02}", "timing: {budget_s: 0.02, interleave: true}"}) {
    const Ran ran = run_shapes(settings);
    BOOST_TEST_REQUIRE(exits_with(ran, 0));
    for (const auto& result : ran.results["cases"]) {
      const std::string variant = result["variant"];
      const bool works_on_host = variant.starts_with("host_") || variant == "waits";
      BOOST_TEST_CONTEXT(result["id"] << result["notes"]) {
        BOOST_TEST(result["timing"]["method"] == (works_on_host ? "events" : "cupti"));
        BOOST_TEST(result["timing"]["median_s"] >= (works_on_host ? 200e-6 : 19e-6));
      }
    }
    BOOST_TEST(contains(ran.only_case("host_function")["notes"].dump(), "LaunchHostFunc"));
    BOOST_TEST(contains(ran.only_case("slow_call")["notes"].dump(), "the CPU would limit"));
    const auto& staged = ran.only_case("stages")["timing"];
    const double first_s = staged["stages"]["first"];
    const double second_s = staged["stages"]["second"];
    BOOST_TEST(std::min(first_s, second_s) >= 9e-6);
    BOOST_TEST(first_s + second_s <= staged["median_s"].get<double>() + 2e-9);
  }
}

BOOST_AUTO_TEST_CASE(a_launch_that_queues_nothing_is_timed_with_events, NEEDS_GPU) {
  const Ran ran = run_shapes("variants: kernel, params: {n: 0}");
  BOOST_TEST(ran.only_case()["timing"]["method"] == "events");
  BOOST_TEST(contains(ran.out, "CUPTI recorded no kernel"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

#include "harness/measure/traced_time.hpp"

#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(traced_time)

// Calls 1 and 9 are the harness's. Calls 3 and 5 run side by side, and call 7 is a graph.
Trace made_up_trace() {
  Trace trace;
  trace.activities = {{1, 100, 900},   {3, 1200, 5000}, {5, 1000, 3000},
                      {7, 7000, 8000}, {7, 6000, 6500}, {9, 9000, 9900}};
  return trace;
}

BOOST_AUTO_TEST_CASE(a_launch_lasts_from_its_first_start_to_its_last_end) {
  BOOST_TEST(traced_seconds(made_up_trace(), {2, 8}) == 7000e-9);
  BOOST_TEST(traced_seconds(made_up_trace(), {2, 6}) == 4000e-9);
}

BOOST_AUTO_TEST_CASE(an_overlap_counts_once_and_a_nested_stage_counts_for_both) {
  const std::vector<MarkedStage> stages{{"late", 0, {2, 4}},
                                        {"early", 0, {4, 6}},
                                        {"graph", 0, {6, 8}},
                                        {"inner", 1, {6, 8}},
                                        {"empty", 0, {8, 8}}};
  BOOST_CHECK((traced_stages(made_up_trace(), stages) == Named<double>{{"late", 2000e-9},
                                                                       {"early", 2000e-9},
                                                                       {"graph", 2000e-9},
                                                                       {"inner", 2000e-9},
                                                                       {"empty", 0}}));
}

BOOST_AUTO_TEST_CASE(a_launch_with_no_records_or_with_untraced_work_has_no_time) {
  Trace trace = made_up_trace();
  trace.untraced_calls = {{6, "cudaLaunchHostFunc"}};
  const auto refusal_of = [&](MarkPair launch) {
    return test::refusal<Untraceable>([&] { traced_seconds(trace, launch); });
  };
  BOOST_TEST(refusal_of({2, 4}) == "(accepted)");
  BOOST_TEST(test::contains(refusal_of({2, 8}), "calls cudaLaunchHostFunc"));
  BOOST_TEST(test::contains(refusal_of({10, 12}), "no kernel, copy or memset"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

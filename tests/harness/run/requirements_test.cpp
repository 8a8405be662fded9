#include "harness/run/requirements.hpp"

#include "tests/support/planning.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(requirements)

// On an "NVIDIA H100": cub takes 3 ms, tuned 2 ms at 90% of the limit, and thrust is skipped.
RequirementResult judged(const std::string& require) {
  const Plan plan = test::plan_of(
      "benchmarks: [{op: scan/reduce, variants: [cub, tuned, thrust], require: " + require + "}]");
  Results results;
  DeviceInfo& gpu = results.environment.devices.emplace_back();
  gpu.backend = BackendKind::cuda;
  gpu.name = "NVIDIA H100";
  for (const Case& it : plan.cases) {
    CaseResult& result = results.cases.emplace_back();
    result.id = it.id;
    result.variant = it.variant->name;
    if (result.variant == "thrust") continue;
    result.status = Status::passed;
    result.timing.emplace().median_s = result.variant == "cub" ? 3e-3 : 2e-3;
    result.throughput.emplace().fraction_of_limit = 0.9;
    result.accuracy.emplace().bound_used = 0.25;
  }
  const auto all = evaluate_requirements(plan, {}, results);
  BOOST_TEST_REQUIRE(all.size() == 1);
  return all.front();
}

std::string verdict_on_tuned(const std::string& keys) {
  return word_of(judged("{variant: tuned, " + keys + "}").status);
}

BOOST_AUTO_TEST_CASE(each_kind_is_met_on_one_side_of_its_figure_and_missed_on_the_other) {
  const std::vector<std::array<std::string, 3>> kinds{
      {"speedup_over: cub, at_least: ", "1.49", "1.51"},
      {"fraction_at_least: ", "0.89", "0.91"},
      {"time_at_most_s: ", "2.1e-3", "1.9e-3"},
      {"bound_used_at_most: ", "0.26", "0.24"}};
  for (const auto& [key, met, missed] : kinds) {
    BOOST_TEST(verdict_on_tuned(key + met) == "met", key);
    BOOST_TEST(verdict_on_tuned(key + missed) == "missed", key);
  }
}

BOOST_AUTO_TEST_CASE(a_miss_shows_both_figures) {
  BOOST_TEST(judged("{variant: tuned, speedup_over: cub, at_least: 2}").reason ==
             "missed speedup_over cub: measured 1.5, required 2");
}

BOOST_AUTO_TEST_CASE(what_did_not_run_is_missed_unless_it_is_for_another_gpu) {
  BOOST_TEST(verdict_on_tuned("speedup_over: thrust, at_least: 1") == "missed");
  BOOST_TEST(verdict_on_tuned("gpu: '*A100*', time_at_most_s: 0") == "not_evaluated");
  BOOST_TEST(verdict_on_tuned("gpu: '*H100*', time_at_most_s: 0") == "missed");
  BOOST_TEST(test::contains(judged("{variant: thrust, time_at_most_s: 1}").reason,
                            "missed time_at_most_s: thrust was skipped"));
}

BOOST_AUTO_TEST_CASE(a_gpu_run_owes_a_host_variant_only_what_is_asked_of_it_by_name) {
  const auto verdict_on_host = [](const std::string& require) {
    const Plan plan = test::plan_of("benchmarks: [{op: scan/reduce, require: " + require + "}]");
    Results results;
    results.environment.devices.emplace_back().backend = BackendKind::cuda;
    const auto all = evaluate_requirements(plan, {}, results);
    const auto found = std::ranges::find(all, "scan/reduce/host/", &RequirementResult::id);
    BOOST_TEST_REQUIRE((found != all.end()));
    return std::string{word_of(found->status)};
  };
  BOOST_TEST(verdict_on_host("{time_at_most_s: 1}") == "not_evaluated");
  BOOST_TEST(verdict_on_host("{variant: host, time_at_most_s: 1}") == "missed");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

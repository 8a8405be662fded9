#include "harness/run/selection.hpp"

#include "tests/support/planning.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(selection)

constexpr bool with_gpu = true;

// The variants that are selected, the skipped ones in brackets. Every variant counts as built.
std::string selected(const std::string& entries, DeviceChoice choice, bool has_gpu) {
  const Plan plan = test::plan_of("benchmarks: [{op: scan/reduce, " + entries + "}]");
  const auto no_gpu = has_gpu ? std::nullopt : std::optional<std::string>{"no GPU"};
  std::string names;
  for (const auto& [it, skipped] : select_cases(plan, {"*/cub/*", "*/host/*"}, choice, no_gpu)) {
    const bool runs = !skipped || skipped->find("built without") != std::string::npos;
    names += runs ? it->variant->name : "(" + it->variant->name + ")";
    names += ' ';
  }
  return names;
}

BOOST_AUTO_TEST_CASE(auto_runs_cuda_on_a_gpu_and_otherwise_host_with_cuda_skipped) {
  BOOST_TEST(selected("", DeviceChoice::automatic, with_gpu) == "cub ");
  BOOST_TEST(selected("", DeviceChoice::automatic, !with_gpu) == "(cub) host ");
}

BOOST_AUTO_TEST_CASE(a_chosen_backend_runs_alone) {
  BOOST_TEST(selected("", DeviceChoice::host, with_gpu) == "host ");
  BOOST_TEST(selected("", DeviceChoice::cuda, with_gpu) == "cub ");
  BOOST_TEST(selected("", DeviceChoice::cuda, !with_gpu) == "(cub) ");
}

BOOST_AUTO_TEST_CASE(named_variants_run_where_they_can_and_are_never_dropped_silently) {
  BOOST_TEST(selected("variants: [cub, host]", DeviceChoice::automatic, with_gpu) == "cub host ");
  BOOST_TEST(selected("variants: [cub, host]", DeviceChoice::host, with_gpu) == "(cub) host ");
}

BOOST_AUTO_TEST_CASE(when_keeps_a_benchmark_from_the_other_backend) {
  BOOST_TEST(selected("when: cuda", DeviceChoice::automatic, !with_gpu) == "(cub) ");
  BOOST_TEST(selected("when: host", DeviceChoice::automatic, with_gpu).empty());
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

#include "harness/cluster/health.hpp"

#include "tests/harness/report/made_up.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(health)

// Replica i is on node i. Returns the reasons of all that is wrong.
std::string findings(const std::vector<CaseResult>& cases, const std::string& last_model = "H100") {
  std::vector<Results> replicas;
  for (const CaseResult& it : cases) {
    Environment& environment = replicas.emplace_back(test::results_of({it})).environment;
    DeviceInfo& gpu = environment.devices.emplace_back();
    gpu.backend = BackendKind::cuda;
    gpu.name = replicas.size() == cases.size() ? last_model : "H100";
    if (gpu.name.empty()) environment.devices.clear();
    environment.shard = {
        replicas.size(), cases.size(), true, "", "node" + std::to_string(replicas.size()),
        "GPU 0",         {0}};
  }
  Results whole;
  join_replicas(replicas, 0.05, whole);
  std::string reasons;
  for (const CaseResult& it : whole.cases) reasons += it.is_failure() ? it.reason : "";
  for (const RequirementResult& it : whole.requirements) reasons += it.reason;
  return reasons;
}

CaseResult taking(double milliseconds) { return test::timed_case("tuned", milliseconds / 1000); }

BOOST_AUTO_TEST_CASE(only_a_gpu_that_is_slower_than_the_median_of_its_model_is_named) {
  BOOST_TEST(findings({taking(1), taking(1.03), taking(0.5)}) == "");
  BOOST_TEST(findings({taking(1), taking(1.2), taking(1)}) ==
             "GPU 0 of node2, shard 2, is slower than its peers: 1.200 times their time");
  BOOST_TEST(test::contains(findings({taking(1), taking(2)}), "node2"));
  BOOST_TEST(findings({taking(1), taking(1), taking(2)}, "A100") == "");
}

BOOST_AUTO_TEST_CASE(a_gpu_that_was_timed_by_another_method_is_not_compared) {
  CaseResult traced = taking(0.5);
  if (traced.timing) traced.timing->method = TimingMethod::cupti;
  BOOST_TEST(findings({traced, taking(1), traced}) ==
             "GPU 0 of node2, shard 2, was timed by another method than its peers");
  BOOST_TEST(findings({traced, taking(1), taking(1)}) ==
             "GPU 0 of node1, shard 1, was timed by another method than its peers");
}

BOOST_AUTO_TEST_CASE(a_wrong_gpu_and_a_lost_one_are_named) {
  BOOST_TEST(findings({taking(1), test::untimed_case("tuned", Status::failed, "wrong")}) ==
             "on GPU 0 of node2, shard 2: wrong");
  BOOST_TEST(test::contains(findings({taking(1), test::untimed_case("tuned", Status::skipped)}, ""),
                            "node2, shard 2, did not run this case"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

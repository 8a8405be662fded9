#include "tests/support/faults.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(baseline)

// A stored run of two cases, whose times are then replaced, so that no verdict rests on a clock.
struct StoredRun {
  Ran run_against(double seconds, const std::string& variants, Arguments options = {}) {
    for (auto& it : stored["cases"]) {
      it["timing"]["median_s"] = seconds;
      it["timing"]["samples_s"] = std::vector(20, seconds);
    }
    folder.write("old.json", stored.dump());
    options.insert(options.end(), {"--baseline", "old.json"});
    return run_config(folder, config(variants), options);
  }

  static std::string config(const std::string& variants) {
    return triple_config("timing: {budget_s: 0}, variants: [" + variants + "]");
  }

  // Each process prints this once.
  static std::size_t processes(const Ran& ran) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = ran.err.find("the reference runs", at)) != std::string::npos;
         ++at)
      ++count;
    return count;
  }

  Folder folder;
  std::string both = "host_right, host_wobbles";
  nlohmann::json stored = run_config(folder, config(both)).results;
};

BOOST_FIXTURE_TEST_CASE(a_slower_case_fails_only_after_two_more_processes_agree, StoredRun) {
  const Ran ran = run_against(1e-9, both);
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(ran.results["comparison"]["cases"][0]["verdict"] == "slower");
  BOOST_TEST(processes(ran) == 3);
}

BOOST_FIXTURE_TEST_CASE(a_faster_case_passes_at_once, StoredRun) {
  const Ran ran = run_against(100, both);
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.results["comparison"]["cases"][0]["verdict"] == "faster");
  BOOST_TEST(processes(ran) == 1);
}

BOOST_FIXTURE_TEST_CASE(an_undecided_case_is_measured_longer_and_then_counted, StoredRun) {
  stored["cases"].erase(1);
  stored["cases"][0]["timing"]["samples_s"] = {1e-6, 2e-6};  // too few to decide anything
  folder.write("old.json", stored.dump());
  const Ran ran = run_config(folder, config("host_right"), {"--baseline", "old.json"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(contains(ran.out, "with 1 of 1 cases undecided"));
  BOOST_TEST(ran.only_case()["timing"]["samples_s"].size() == 40);  // 10, doubled twice
}

BOOST_FIXTURE_TEST_CASE(a_baseline_that_only_checked_is_refused_before_a_timed_run, StoredRun) {
  run_config(folder, config(both), {"--check-only", "--out", "checked"});
  const Ran ran = run_config(folder, config(both), {"--baseline", "checked"});
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, "checked: this baseline holds no times"));
  BOOST_TEST(processes(ran) == 0);
  BOOST_TEST(
      exits_with(run_config(folder, config(both), {"--baseline", "checked", "--check-only"}), 0));
}

BOOST_FIXTURE_TEST_CASE(a_lost_case_fails_unless_the_run_is_meant_to_be_a_part, StoredRun) {
  BOOST_TEST(exits_with(run_against(100, "host_right"), 1));
  BOOST_TEST(exits_with(run_against(100, "host_right", {"--subset"}), 0));
  BOOST_TEST(exits_with(run_against(100, both, {"--filter", "*right*"}), 0));
}

BOOST_FIXTURE_TEST_CASE(a_run_never_overwrites_its_baseline, StoredRun) {
  folder.write("kept/results.json", stored.dump());
  const Ran ran = run_config(folder, config(both), {"--baseline", "kept", "--out", "./kept/"});
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contents_of(folder / "kept/results.json") == stored.dump());
}

BOOST_AUTO_TEST_CASE(the_config_for_ci_is_never_green_without_a_gpu) {
  const Folder folder;
  const Ran ran = finish(folder, start(folder, {"env", "CUDA_VISIBLE_DEVICES=", program_path(),
                                                "run", shipped_config("ci.yaml")}));
  BOOST_TEST(exits_with(ran, 3));
  BOOST_TEST(exits_with(
      run_program(folder, {"run", shipped_config("ci-host.yaml"), "--filter", "scan/*n=1048576"}),
      0));
}

BOOST_AUTO_TEST_CASE(rivals_that_pass_are_timed_in_turns) {
  const Ran ran =
      run_config(triple_config("timing: {interleave: true, budget_s: 0}, variants: [host_right, "
                               "host_aborts, host_wobbles]"));
  BOOST_TEST(ran.only_case("aborts")["status"] == "crashed");
  BOOST_TEST(ran.only_case("right")["timing"]["interleaved"] == true);
  BOOST_TEST(ran.only_case("wobbles")["timing"]["interleaved"] == true);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

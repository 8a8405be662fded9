// What a config asks for is done, or the run says why not.
#include "tests/support/faults.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {
BOOST_FIXTURE_TEST_SUITE(config_gate, Folder)

Ran with_variables(const Folder& folder, Arguments variables, const std::string& yaml) {
  folder.write("test.yaml", yaml);
  variables.insert(variables.begin(), "env");
  variables.insert(variables.end(), {program_path(), "run", "test.yaml", "--device", "host"});
  return finish(folder, start(folder, variables));
}

BOOST_AUTO_TEST_CASE(what_can_never_hold_or_never_fail_is_a_config_error) {
  for (const auto& [entries, cause] : std::vector<std::pair<std::string, std::string>>{
           {"timing: false, require: {time_at_most_s: 1e-12}", "it needs the time of"},
           {"require: {speedup_over: host_wobbles, at_least: 1}", "nothing times host_wobbles"},
           {"require: {variant: host_wobbles, bound_used_at_most: 1}", "no entry runs"},
           {"when: host, require: {gpu: '*', bound_used_at_most: 1}", "can never be evaluated"},
           {"require: {bound_used_at_most: 50}", "For 50%, write 0.5"},
           {"params: {n: [1,048,576]}",
            "leading zero, but in a list its commas make several values. Write 1048576"},
           {"params: {n: [1, 000]}", "Write 1000."},
           {"params: {n: [65,536]}", "Write 65536"},
           {"params: {n: [100,16,384]}", "Write 16384"},
           {"params: {n: 65,536}", R"(the comma before "536")"}}) {
    const Ran ran =
        run_config(*this, triple_config("variants: host_right, " + entries), {"--dry-run"});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, "test.yaml:3:"));
    BOOST_TEST(contains(ran.err, cause));
  }
}

BOOST_AUTO_TEST_CASE(a_list_that_is_meant_stays_a_list) {
  for (const std::string list : {"[128,256]", "[65, 536]"}) {
    const Ran ran = run_config(
        *this, triple_config("variants: host_right, params: {n: " + list + "}"), {"--dry-run"});
    BOOST_TEST(exits_with(ran, 0));
    BOOST_TEST(std::ranges::count(ran.out, '\n') == 2);
  }
}

BOOST_AUTO_TEST_CASE(a_requirement_that_lacks_its_case_is_missed_unless_it_does_not_apply) {
  const auto verdict = [&](const std::string& require, Arguments options = {}) {
    options.insert(options.end(), {"--device", "host"});
    const Ran ran = run_config(
        *this,
        triple_config(
            "variants: [host_right, host_declines], input_sets: [], timing: {budget_s: 0}, " +
            require),
        options);
    BOOST_TEST_REQUIRE(ran.results.contains("requirements"), ran.err);
    const nlohmann::json& it = ran.results["requirements"][0];
    BOOST_TEST(exits_with(ran, it["status"] == "missed" ? 1 : 0));
    return it["reason"].get<std::string>();
  };
  const std::string rival =
      "require: {variant: host_right, speedup_over: host_declines, at_least: 1}";
  BOOST_TEST(
      contains(verdict(rival), "missed speedup_over host_declines: host_declines was skipped"));
  BOOST_TEST(
      contains(verdict("require: {variant: host_declines, bound_used_at_most: 1}"), "missed"));
  BOOST_TEST(verdict(rival, {"--filter", "*right*"}) == "--filter leaves the case out");
  BOOST_TEST(verdict(rival, {"--check-only"}) == "--check-only times nothing");
  BOOST_TEST(verdict("require: {gpu: H100, time_at_most_s: 0}") ==
             R"(it is for a GPU named "H100")");
  BOOST_TEST(verdict("when: cuda, require: {time_at_most_s: 0}}\n  - {op: faults/triple, variants: "
                     "host_right") == R"(the config says "when: cuda")");
}

BOOST_AUTO_TEST_CASE(a_case_that_is_named_twice_meets_both_timing_rules) {
  const Ran ran = run_config(
      *this,
      triple_config("variants: host_right, timing: {min_samples: 6, budget_s: 0}}\n  - {op: "
                    "faults/triple, variants: host_right, timing: {min_samples: 33, budget_s: 0}"));
  BOOST_TEST(ran.only_case()["timing"]["samples_s"].size() == 33);
}

BOOST_AUTO_TEST_CASE(paths_may_start_at_home_and_hold_variables) {
  write("my home/x$.npy", npy_file("<f4", "(2,)", raw_bytes<float>({1, 2})));
  write("my home/more.yaml",
        "benchmarks: {op: faults/triple, variants: host_right, timing: false, params: {n: 2},\n"
        "             inputs: {x: '${HOME}/x$$.npy'}}");
  const std::string yaml = "plugins: [$MINE]\ninclude: [~/more.yaml]";
  const std::string home = "HOME=" + (path() / "my home").string();
  const Ran ran = with_variables(*this, {home, "MINE=" + test_plugin("faults")}, yaml);
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.only_case()["inputs"]["x"] == "${HOME}/x$$.npy");
  const Ran unset = with_variables(*this, {"-u", "MINE", home}, yaml);
  BOOST_TEST(exits_with(unset, 2));
  BOOST_TEST(
      contains(unset.err, R"(test.yaml:1:11: $MINE: the environment variable "MINE" is not set)"));
}

BOOST_AUTO_TEST_CASE(the_variables_of_google_benchmark_disturb_nothing) {
  const Ran ran = with_variables(
      *this,
      {"BENCHMARK_LIST_TESTS=true", "BENCHMARK_FILTER=none", "BENCHMARK_OUT=stray.json",
       "BENCHMARK_REPETITIONS=3", "BENCHMARK_MIN_WARMUP_TIME=1", "BENCHMARK_FORMAT=other",
       "BENCHMARK_PERF_COUNTERS=CYCLES", "BENCHMARK_DRY_RUN=true"},
      triple_config("variants: host_right, timing: {min_samples: 7, budget_s: 0}"));
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.only_case()["timing"]["samples_s"].size() == 7);
  BOOST_TEST(!exists(path() / "stray.json"));
}

BOOST_AUTO_TEST_CASE(only_the_suites_of_junit_count_what_was_skipped) {
  run_config(*this, triple_config("variants: [host_right, host_declines], timing: false"),
             {"--out", "out"});
  const std::string xml = contents_of(path() / "out/junit.xml");
  BOOST_TEST(contains(xml, R"(skipped="1")"));
  BOOST_TEST(xml.find("skipped=") > xml.find("<testsuite "));
}

BOOST_AUTO_TEST_CASE(a_run_records_its_gpu_as_the_driver_names_it, NEEDS_GPU) {
  const Ran ran = run_config(*this, "benchmarks: {op: scan/reduce, variants: cub, timing: false}");
  const std::string uuid = ran.results["environment"]["gpu_uuid"];
  BOOST_TEST(uuid.size() == 40);
  const Ran listed = finish(*this, start(*this, {"sh", "-c", "nvidia-smi -L"}));
  if (listed.status == 0) BOOST_TEST(contains(listed.out, uuid.substr(4)));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

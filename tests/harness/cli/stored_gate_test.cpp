// What `compare` and `merge` refuse to call green.
#include "tests/support/made_up_runs.hpp"

namespace test {
BOOST_FIXTURE_TEST_SUITE(stored_gate, Folder)

Ran on_both(const Folder& folder, const nlohmann::json& first, const nlohmann::json& second,
            Arguments arguments) {
  folder.write("first.json", first.dump());
  folder.write("second.json", second.dump());
  arguments.insert(arguments.end(), {"first.json", "second.json"});
  return run_program(folder, arguments);
}

// Each block of samples scatters so widely that the middle halves of two such cases overlap.
nlohmann::json noisy_case(double seconds) {
  nlohmann::json it = stored_case("noisy", seconds);
  std::vector<double> samples;
  for (const double block : {0.0, 0.17, -0.1, 0.3, -0.17, 0.04, -0.3, 0.1, -0.04, 0.0}) {
    for (const double within : {-0.4, 0.0, 0.4})
      samples.push_back(seconds * std::exp(block + within));
  }
  it["timing"]["samples_s"] = samples;
  return it;
}

BOOST_AUTO_TEST_CASE(a_noisy_case_that_is_45_percent_slower_fails_and_an_undecided_one_is_counted) {
  const auto against = [&](double seconds) {
    return on_both(*this, stored_run(0, {noisy_case(1e-3), stored_case("a", 1)}),
                   stored_run(1, {noisy_case(seconds), stored_case("a", 1)}), {"compare"});
  };
  const Ran slower = against(1.45e-3);
  BOOST_TEST(exits_with(slower, 1));
  BOOST_TEST(contains(slower.out, "comparison failed: 1 slower"));
  const Ran undecided = against(1.05e-3);
  BOOST_TEST(exits_with(undecided, 0));
  BOOST_TEST(contains(undecided.out, "comparison passed, with 1 of 2 cases undecided"));
}

BOOST_AUTO_TEST_CASE(an_interrupted_baseline_and_one_without_times_are_refused) {
  const nlohmann::json timed = stored_run(0, {stored_case("a", 1)});
  nlohmann::json interrupted = timed;
  interrupted["environment"]["interrupted"] = true;
  nlohmann::json untimed = timed;
  untimed["schema_version"] = 1;
  untimed["cases"][0].erase("timing");
  for (const auto& [baseline, cause] :
       {std::pair{interrupted, "was interrupted"}, std::pair{untimed, "holds no times"}}) {
    const Ran ran = on_both(*this, baseline, timed, {"compare"});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, std::string{"first.json: this baseline "} + cause));
  }
  BOOST_TEST(exits_with(on_both(*this, untimed, untimed, {"compare"}), 0));
}

BOOST_AUTO_TEST_CASE(cases_are_matched_on_their_resolved_parameters) {
  nlohmann::json was = stored_case("a", 1);
  was["knobs"]["vt"] = 7;
  const auto after = [&](const nlohmann::json& patch) {
    nlohmann::json is = was;
    is.merge_patch(patch);
    return on_both(*this, stored_run(0, {was, stored_case("b", 1)}),
                   stored_run(1, {is, stored_case("b", 1)}), {"compare", "--subset"});
  };
  for (const char* same_job :
       {R"({"id": "mine/sum/a/n=1000"})", R"({"id": "mine/sum/a/vt=7", "knob_label": "vt=7"})",
        R"({"knobs": {"vt": 9}})", R"({"params": {"added": true}})"}) {
    BOOST_TEST(contains(after(nlohmann::json::parse(same_job)).out, "comparison passed: 2 same;"));
  }
  const Ran other_job = after({{"params", {{"n", 500}}}});
  BOOST_TEST(exits_with(other_job, 1));
  BOOST_TEST(contains(other_job.out, "1 vanished, 1 new"));
  BOOST_TEST(contains(other_job.out, "the defaults of mine/sum changed (n from 1000 to 500)"));
}

nlohmann::json replica(int index, const std::string& uuid, const std::string& plugin_hash) {
  nlohmann::json run = stored_run(0, {stored_case("a", 1)}, uuid);
  run["environment"]["shard"] = {
      {"index", index}, {"count", 2}, {"replicate", true}, {"positions", {0}}};
  run["environment"]["plugins"][0] = {{"name", "mine"}, {"sha256", plugin_hash}};
  return run;
}

BOOST_AUTO_TEST_CASE(shards_of_two_builds_and_replicas_on_one_gpu_are_refused) {
  const auto merged_with = [&](const std::string& uuid, const std::string& plugin_hash) {
    return on_both(*this, replica(1, "GPU-a", "1"), replica(2, uuid, plugin_hash),
                   {"merge", "--out", "whole"});
  };
  const Ran builds = merged_with("GPU-b", "2");
  BOOST_TEST(exits_with(builds, 2));
  BOOST_TEST(contains(builds.err, R"(second.json: ran a different build of the plugin "mine")"));
  const Ran one_gpu = merged_with("GPU-a", "1");
  BOOST_TEST(exits_with(one_gpu, 2));
  BOOST_TEST(contains(one_gpu.err, "second.json: ran on the same GPU as first.json (GPU-a)"));
  BOOST_TEST(exits_with(merged_with("GPU-b", "1"), 0));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

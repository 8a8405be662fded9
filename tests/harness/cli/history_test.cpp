#include "tests/support/faults.hpp"
#include "tests/support/made_up_runs.hpp"

namespace test {
BOOST_FIXTURE_TEST_SUITE(history_command, Folder)

void store(const Folder& folder, const std::string& name, const nlohmann::json& run) {
  folder.write("reports/" + name + "/results.json", run.dump());
}

BOOST_AUTO_TEST_CASE(a_step_is_named_by_its_revision_a_drift_is_found_and_noise_is_neither) {
  store_forty_runs(*this);
  const Ran ran = run_program(*this, {"history"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(contains(ran.out, "step of +10.0% at r25, after r24: 200 µs to 220 µs"));
  // 1.01^19 is 1.208.
  BOOST_TEST(contains(ran.out, "drift of +20.8% over 19 runs (+1% a run), from r20 to r39"));
  BOOST_TEST(contains(ran.out, "40 runs, 3 series; 1 step, 1 drift"));
  BOOST_TEST(contains(ran.out, "12.5%"));
  BOOST_TEST(
      contains(run_program(*this, {"history", "--threshold", "0.15"}).out, "0 steps, 1 drift"));
  BOOST_TEST(exits_with(
      run_program(*this, {"compare", "reports/21", "reports/22", "--threshold", "0.02"}), 0));
}

BOOST_AUTO_TEST_CASE(a_filter_shows_its_cases_run_by_run_and_must_match) {
  store_forty_runs(*this);
  const Ran ran = run_program(*this, {"history", "--filter", "*/stepped/*", "reports"});
  BOOST_TEST(contains(ran.out, "40 runs, 1 series"));
  BOOST_TEST(contains(ran.out, "2026-01-01T00:25:00Z  25   220 µs"));
  const Ran none = run_program(*this, {"history", "--filter", "*", "--filter", "stepped"});
  BOOST_TEST(exits_with(none, 2));
  BOOST_TEST(contains(none.err, "no stored case matches --filter stepped"));
}

BOOST_AUTO_TEST_CASE(a_new_timing_method_starts_a_new_series_and_is_no_step) {
  for (int i = 0; i < 12; ++i) {
    auto result = stored_case("a", i < 6 ? 13e-6 : 10e-6);
    if (i >= 6) result["timing"]["method"] = "cupti";
    store(*this, std::to_string(i), stored_run(i, {result}));
  }
  const Ran ran = run_program(*this, {"history"});
  BOOST_TEST(contains(ran.out, "12 runs, 2 series; 0 steps"));
  BOOST_TEST(contains(ran.out, "(timed with events after a writing flush)"));
  BOOST_TEST(contains(ran.out, "(timed with CUPTI)"));
}

BOOST_AUTO_TEST_CASE(different_gpus_are_different_series_unless_they_are_pooled) {
  for (int i = 0; i < 12; ++i) {
    store(*this, std::to_string(i),
          stored_run(i, {stored_case("a", i < 6 ? 1e-3 : 2e-3)}, i < 6 ? "GPU-a" : "GPU-b"));
  }
  const Ran apart = run_program(*this, {"history"});
  BOOST_TEST(contains(apart.out, "12 runs, 2 series; 0 steps"));
  BOOST_TEST(contains(apart.out, "H100, 132 SMs, GPU-b"));
  const Ran pooled = run_program(*this, {"history", "--by-model"});
  BOOST_TEST(contains(pooled.out, "1 series; 1 step"));
  BOOST_TEST(contains(pooled.out, "the GPU changed"));
}

BOOST_AUTO_TEST_CASE(a_series_follows_the_job_and_not_its_id) {
  nlohmann::json it = stored_case("a", 1e-3);
  store(*this, "0", stored_run(0, {it}));
  it["id"] = "mine/sum/a/n=1000";
  store(*this, "1", stored_run(1, {it}));
  BOOST_TEST(contains(run_program(*this, {"history"}).out, "2 runs, 1 series"));
  it = stored_case("a", 2e-3);
  it["params"]["n"] = 2000;
  store(*this, "2", stored_run(2, {it}));
  BOOST_TEST(contains(run_program(*this, {"history"}).out, "3 runs, 2 series; 0 steps"));
}

BOOST_AUTO_TEST_CASE(a_run_counts_once_and_a_damaged_file_is_named_and_passed_over) {
  const nlohmann::json run = stored_run(0, {stored_case("a", 1e-3)});
  store(*this, "first", run);
  store(*this, "copies/of/first", run);
  store(*this, "second", stored_run(1, {stored_case("a", 1e-3)}));
  std::filesystem::create_directory_symlink("second", path() / "reports/newest");
  std::filesystem::create_directory_symlink("..", path() / "reports/first/loop");
  write("reports/killed/journal.jsonl", "");
  write("reports/cut/results.json", run.dump().substr(0, 200));
  write("reports/other/results.json", "[1]");
  const Ran ran = run_program(*this, {"history"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(contains(ran.out, "2 runs, 1 series"));
  BOOST_TEST(contains(ran.out, "2 files passed over"));
  BOOST_TEST(contains(ran.err, "reports/cut/results.json: is cut short"));
  BOOST_TEST(contains(ran.err, "reports/other/results.json: does not hold the results"));
}

BOOST_AUTO_TEST_CASE(a_merged_run_is_not_counted_beside_its_shards) {
  write("t.yaml", triple_config("variants: host_right, params: {n: [7, 8]}, timing: false"));
  run_program(*this, {"run", "t.yaml", "--shard", "1/2", "--out", "all/a"});
  run_program(*this, {"run", "t.yaml", "--shard", "2/2", "--out", "all/b"});
  BOOST_TEST(exits_with(run_program(*this, {"merge", "all/a", "all/b", "--out", "all/whole"}), 0));
  BOOST_TEST(contains(run_program(*this, {"history", "all"}).out, "2 runs, 2 series"));
  std::filesystem::remove_all(path() / "all/b");
  std::filesystem::remove_all(path() / "all/a");
  BOOST_TEST(contains(run_program(*this, {"history", "all"}).out, "1 run, 2 series"));
}

BOOST_AUTO_TEST_CASE(a_run_of_version_1_joins_the_later_runs_of_its_gpu) {
  const std::string published = contents_of(product_root() / "libexec/gpuharness/results_v1.json");
  write("reports/h100.json", published);
  nlohmann::json later = nlohmann::json::parse(published);
  const std::size_t cases = later["summary"]["passed"];
  later["schema_version"] = 2;
  later["environment"]["started"] = "2099-01-01T00:00:00Z";
  later["environment"]["devices"][0]["uuid"] = "GPU-a";
  write("reports/later/results.json", later.dump(1));
  const Ran ran = run_program(*this, {"history"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(contains(ran.out, fmt::format("2 runs, {} series; 0 steps, 0 drifts", cases)));
}

BOOST_AUTO_TEST_CASE(a_folder_without_runs_and_a_page_of_the_users_own_are_refused) {
  BOOST_TEST(contains(run_program(*this, {"history"}).err, "reports: there is no such folder"));
  write("reports/history.html", "mine");
  BOOST_TEST(contains(run_program(*this, {"history"}).err, "reports: holds no results.json"));
  store(*this, "0", stored_run(0, {stored_case("a", 1e-3)}));
  BOOST_TEST(exits_with(run_program(*this, {"history"}), 2));
  BOOST_TEST(contents_of(path() / "reports/history.html") == "mine");
  for (int i = 0; i < 2; ++i)
    BOOST_TEST(exits_with(run_program(*this, {"history", "--out", "site"}), 0));
}

BOOST_AUTO_TEST_CASE(a_run_records_the_users_revision_and_the_host) {
  const auto shell = [&](const std::string& script) {
    return finish(*this, start(*this, {"sh", "-c", script, program_path()}));
  };
  const std::string run = R"("$0" run t.yaml --device host)";
  write("t.yaml", triple_config("variants: host_right, timing: false"));
  const Ran given = shell("uname -n; GPUHARNESS_REVISION=v1.2 " + run + " >/dev/null");
  BOOST_TEST(given.results["environment"]["revision"]["commit"] == "v1.2");
  BOOST_TEST(given.results["environment"]["host_name"].get<std::string>() + "\n" == given.out);
  if (shell("git --version").status != 0) return;  // an installed copy may be tested without git

  const Ran made = shell(
      "git init -q . && git add t.yaml && git -c user.name=a -c user.email=a@example.com -c "
      "commit.gpgsign=false commit -qm 'Add it' && git rev-parse HEAD");
  const nlohmann::json clean{
      {"commit", made.out.substr(0, made.out.find('\n'))}, {"dirty", false}, {"subject", "Add it"}};
  BOOST_TEST(shell(run).results["environment"]["revision"] == clean);
  BOOST_TEST(shell("echo >>t.yaml; " + run).results["environment"]["revision"]["dirty"] == true);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

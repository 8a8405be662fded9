#include "tests/support/faults.hpp"
#include "tests/support/needs.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(shards)

std::vector<std::string> ids_of(const nlohmann::json& results) {
  std::vector<std::string> ids;
  for (const auto& it : results["cases"]) ids.push_back(it["id"]);
  return ids;
}

// Three problems of two variants each.
struct Sharded {
  Sharded() {
    folder.write("t.yaml", triple_config("variants: [host_right, host_wobbles], params: {n: [7, 8, "
                                         "9]}, timing: false, require: {bound_used_at_most: 1}"));
  }

  Ran shard(const std::string& which, const std::string& out, const std::string& seed = "1") const {
    return run_program(folder, {"run", "t.yaml", "--shard", which, "--out", out, "--seed", seed});
  }

  Ran merge(Arguments parts) const {
    parts.insert(parts.begin(), {"merge", "--out", "reports/latest"});
    return run_program(folder, parts);
  }

  Ran under_mpirun(const Arguments& arguments) const {
    Arguments command{"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n",
                      "3",      program_path()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    command.insert(command.end(), {"--shard", "auto"});
    return finish(folder, start(folder, command));
  }

  Folder folder;
};

BOOST_FIXTURE_TEST_CASE(merged_shards_are_the_whole_run_and_an_empty_one_is_no_failure, Sharded) {
  const Ran whole = run_program(folder, {"run", "t.yaml"});
  for (const std::string i : {"1", "2", "3", "4"}) BOOST_TEST(exits_with(shard(i + "/4", i), 0));
  const auto second = nlohmann::json::parse(contents_of(folder / "2/results.json"));
  BOOST_TEST(ids_of(second) ==
             (Arguments{"faults/triple/host_right/n=8", "faults/triple/host_wobbles/n=8"}));

  const Ran merged = merge({"4", "2/results.json", "1", "3"});
  BOOST_TEST(exits_with(merged, 0));
  BOOST_TEST(merged.results["cases"] == whole.results["cases"]);
  BOOST_TEST(merged.results["requirements"] == whole.results["requirements"]);
  BOOST_TEST(exists(folder / "reports/latest/report.html"));
}

BOOST_FIXTURE_TEST_CASE(shards_that_make_no_whole_are_refused, Sharded) {
  shard("1/2", "a");
  shard("2/2", "b");
  shard("2/2", "seed", "2");
  shard("2/3", "third");
  run_program(folder, {"run", "t.yaml", "--out", "whole"});
  for (const auto& [parts, cause] : std::vector<std::pair<Arguments, std::string>>{
           {{"a"}, "shard 2 is missing"},
           {{"a", "b", "a"}, "repeats shard 1"},
           {{"a", "seed"}, "seed/results.json: has a different config"},
           {{"a", "third"}, "is one of 3 shards"},
           {{"whole"}, "is not a shard of a run"}}) {
    const Ran ran = merge(parts);
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, cause));
  }
  BOOST_TEST(
      contains(run_program(folder, {"merge", "a", "b", "--out", "a"}).err, "would overwrite"));
}

BOOST_FIXTURE_TEST_CASE(ranks_of_open_mpi_share_the_cases, Sharded, NEEDS_MPI) {
  BOOST_TEST(exits_with(under_mpirun({"run", "t.yaml", "--out", "parts"}), 0));
  const Ran merged = merge({"parts"});
  BOOST_TEST(merged.results["summary"]["passed"] == 6);
  BOOST_TEST(merged.results["environment"]["merged_from"].size() == 3);
}

BOOST_FIXTURE_TEST_CASE(replicas_under_open_mpi_each_run_every_case, Sharded, NEEDS_MPI) {
  BOOST_TEST(exits_with(under_mpirun({"run", "t.yaml", "--replicate", "--out", "parts"}), 0));
  const Ran merged = merge({"parts"});
  BOOST_TEST(merged.results["summary"]["passed"] == 18);
  BOOST_TEST(merged.only_case("host_right/n=9,shard=3")["status"] == "passed");
}

BOOST_FIXTURE_TEST_CASE(a_rank_that_fails_early_lets_the_others_finish, Sharded, NEEDS_MPI) {
  folder.write("t.yaml", triple_config("variants: host_gives_nan}\n  - {op: faults/triple, "
                                       "variants: host_hangs, params: {n: 8}"));
  BOOST_TEST(
      under_mpirun({"run", "t.yaml", "--check-only", "--timeout", "4", "--out", "parts"}).status !=
      0);
  const Ran merged = merge({"parts"});
  BOOST_TEST(exits_with(merged, 1));
  BOOST_TEST(merged.only_case("hangs")["status"] == "timeout");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

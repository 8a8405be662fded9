// Status 0 means that everything asked for ran.
#include "tests/support/faults.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(omissions)

struct ThreeSums {
  ThreeSums() {
    folder.write("t.yaml",
                 "benchmarks: [{op: scan/reduce, params: {n: [1, 2, 3]}, timing: false}]");
  }

  [[nodiscard]] Ran run(const Arguments& variables, Arguments options) const {
    options.insert(options.begin(), {"run", "t.yaml"});
    return run_with_variables(folder, variables, options);
  }

  Folder folder;
};

// The bus is made up, and CUDA is told to use a GPU that no machine has.
BOOST_FIXTURE_TEST_CASE(a_gpu_that_cannot_be_used_exits_3_with_the_cure, ThreeSums) {
  folder.write("pci/0000:3b:00.0/vendor", "0x10de\n");
  folder.write("pci/0000:3b:00.0/class", "0x030200\n");
  const Arguments broken{"GPUHARNESS_PCI_DEVICES=pci", "CUDA_VISIBLE_DEVICES=999"};
  const Ran ran = run(broken, {});
  BOOST_TEST(exits_with(ran, 3));
  BOOST_TEST(contains(ran.err, "has an NVIDIA GPU (PCI 0000:3b:00.0) that cannot be used: "));
  BOOST_TEST(contains(ran.err, "give --device host"));
  BOOST_TEST(ran.results.is_null());
  BOOST_TEST(exits_with(run(broken, {"--device", "host"}), 0));

  const Ran replica = run(broken, {"--shard", "1/2", "--replicate"});
  BOOST_TEST(exits_with(replica, 3));
  BOOST_TEST(contains(replica.only_case("cub/n=1")["reason"], "that cannot be used"));

  folder.write("pci/0000:3b:00.0/class", "0x040300\n");  // a sound device
  BOOST_TEST(!contains(run(broken, {}).err, "PCI"));
}

BOOST_FIXTURE_TEST_CASE(a_gpu_that_the_machine_lacks_exits_3, ThreeSums) {
  const Ran ran = run({}, {"--gpu", "999"});
  BOOST_TEST(exits_with(ran, 3));
  BOOST_TEST(ran.err.starts_with("--gpu 999: "), ran.err);
  BOOST_TEST(ran.results.is_null());
}

BOOST_FIXTURE_TEST_CASE(only_shard_auto_asks_the_launcher, ThreeSums) {
  const Arguments second_of_1_3_5{"SLURM_ARRAY_TASK_COUNT=3", "SLURM_ARRAY_TASK_MIN=1",
                                  "SLURM_ARRAY_TASK_MAX=5", "SLURM_ARRAY_TASK_STEP=1",
                                  "SLURM_ARRAY_TASK_ID=3"};
  BOOST_TEST(run(second_of_1_3_5, {"--device", "host"}).results["summary"]["passed"] == 3);
  const Ran shard = run(second_of_1_3_5, {"--device", "host", "--shard", "auto"});
  BOOST_TEST(shard.only_case()["id"] == "scan/reduce/host/n=2");
  BOOST_TEST(contains(shard.err, "-shard-2-of-3/results.json"));
  BOOST_TEST(exits_with(run(second_of_1_3_5, {"--replicate"}), 2));
}

BOOST_FIXTURE_TEST_CASE(a_rank_of_pmi_writes_a_folder_of_its_own, ThreeSums) {
  const Arguments options{"--device", "host", "--shard", "auto", "--out", "parts"};
  BOOST_TEST(exits_with(run({"PMI_SIZE=2", "PMI_RANK=1", "PMI_LOCAL_RANK=1"}, options), 0));
  BOOST_TEST(exists(folder / "parts/shard-2-of-2/results.json"));
  BOOST_TEST(contains(run({"PMI_SIZE=2", "PMI_RANK=1", "PMI_LOCAL_RANK=x"}, options).err,
                      "PMI_LOCAL_RANK"));
}

BOOST_FIXTURE_TEST_CASE(a_filter_that_adds_no_case_exits_2_with_the_nearest_id, ThreeSums) {
  const auto beside_a_good_one = [&](const std::string& filter) {
    const Ran ran = run({}, {"--device", "host", "--filter", "*n=1", "--filter", filter});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(ran.results.is_null());
    return ran.err;
  };
  BOOST_TEST(beside_a_good_one("*/hots/n=3") ==
             "--filter '*/hots/n=3' matches no case. The nearest id is scan/reduce/host/n=3\n");
  BOOST_TEST(contains(beside_a_good_one("*/cub/*"), "matches only cases for another device"));
  BOOST_TEST(exits_with(run({}, {"--filter", "no such case"}), 2));
}

Ran dry_run_of(const Folder& folder, const std::string& config) {
  return run_program(folder, {"run", config, "--dry-run", "--device", "host"});
}

BOOST_AUTO_TEST_CASE(an_installed_config_runs_only_by_its_builtin_name) {
  const Folder folder;
  for (const char* name : {"builtin:timer", "builtin:timer.yaml"})
    BOOST_TEST(contains(dry_run_of(folder, name).out, "timer/spin/host"));
  BOOST_TEST(contains(dry_run_of(folder, "builtin:timre").err, R"(Did you mean "timer"?)"));
  for (const char* name : {"timer.yaml", "configs/timer.yaml", "all.yaml"}) {
    const Ran ran = dry_run_of(folder, name);
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, "For the installed config, write builtin:"));
  }
}

BOOST_AUTO_TEST_CASE(all_yaml_stands_in_only_where_there_is_no_configs_folder) {
  const Folder folder;
  BOOST_TEST(contains(dry_run_of(folder, "configs/all.yaml").err,
                      "so the installed " + shipped_config("all.yaml") + " is used."));
  folder.write("configs/mine.yaml", "");
  const Ran ran = dry_run_of(folder, "configs/all.yaml");
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, "write builtin:all"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test

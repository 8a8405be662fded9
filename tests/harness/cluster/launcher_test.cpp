#include "harness/cluster/launcher.hpp"

#include <map>

#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(launchers)

using Variables = std::map<std::string, std::string>;

std::string placed_by(const Variables& variables) {
  const Launched launched = ask_launcher([&](const char* name) {
    return variables.contains(name) ? variables.at(name).c_str() : nullptr;
  });
  return launched.shard.folder_name() + " on " + std::to_string(launched.local_rank.value_or(0));
}

BOOST_AUTO_TEST_CASE(a_step_is_sharded_but_its_batch_script_is_not) {
  Variables job{{"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "16"}, {"SLURM_LOCALID", "0"}};
  BOOST_TEST(placed_by(job) == "shard-1-of-1 on 0");
  job = {{"SLURM_STEP_NUM_TASKS", "16"}, {"SLURM_PROCID", "10"}, {"SLURM_LOCALID", "2"}};
  BOOST_TEST(placed_by(job) == "shard-11-of-16 on 2");
  job.merge(Variables{{"OMPI_COMM_WORLD_SIZE", "4"},
                      {"OMPI_COMM_WORLD_RANK", "3"},
                      {"OMPI_COMM_WORLD_LOCAL_RANK", "1"}});
  BOOST_TEST(placed_by(job) == "shard-4-of-4 on 1");
}

BOOST_AUTO_TEST_CASE(an_array_counts_from_its_first_task_and_a_step_splits_it_further) {
  Variables job{{"SLURM_ARRAY_TASK_COUNT", "3"},
                {"SLURM_ARRAY_TASK_MIN", "10"},
                {"SLURM_ARRAY_TASK_MAX", "20"},
                {"SLURM_ARRAY_TASK_STEP", "5"},
                {"SLURM_ARRAY_TASK_ID", "15"}};
  BOOST_TEST(placed_by(job) == "shard-2-of-3 on 0");
  job.merge(
      Variables{{"SLURM_STEP_NUM_TASKS", "2"}, {"SLURM_PROCID", "1"}, {"SLURM_LOCALID", "1"}});
  BOOST_TEST(placed_by(job) == "shard-4-of-6 on 1");
  job["SLURM_ARRAY_TASK_ID"] = "12";
  BOOST_TEST(test::contains(test::refusal([&] { placed_by(job); }), "are not evenly spaced"));
}

BOOST_AUTO_TEST_CASE(the_local_rank_may_come_under_crays_name) {
  BOOST_TEST(placed_by({{"PMI_SIZE", "8"}, {"PMI_RANK", "6"}, {"PMI_LOCAL_RANK", "2"}}) ==
             "shard-7-of-8 on 2");
}

BOOST_AUTO_TEST_CASE(a_shard_counts_from_one) {
  BOOST_TEST(parse_shard("8/8").index == 8);
  for (const char* bad : {"0/2", "3/2", "2", "1/0", "a/b", "1/2/3", ""}) {
    BOOST_TEST(test::contains(test::refusal([&] { parse_shard(bad); }), "must be I/N"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness

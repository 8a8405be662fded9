#include "harness/cluster/merge.hpp"

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/conclusion.hpp"
#include "harness/common/errors.hpp"
#include "harness/results/read_results.hpp"
#include "harness/run/output_folder.hpp"

namespace gpuharness {
namespace {

struct MergeArguments {
  std::vector<std::string> shards;
  std::string out;
  double threshold = 0.05;
};

int merge_command(const MergeArguments& arguments) {
  const Results whole = merge_shards(read_shards(arguments.shards), arguments.threshold);
  const auto folder = open_output_folder(arguments.out, "merge", run_files());
  if (exists(results_file(folder)) && read_results(folder).environment.shard) {
    throw BadInput{arguments.out +
                   ": holds a shard, which merging would overwrite. Give another --out."};
  }
  return conclude(whole, folder, {});
}

}  // namespace

void add_merge(CLI::App& app, int& status) {
  const auto [line, arguments] =
      add_subcommand(app, status, "merge", "Join the shards of a run on many GPUs", merge_command);
  line.add_option("RESULTS", arguments.shards,
                  "Results files, their folders, or a folder of shard-* folders")
      ->required()
      ->type_name("");
  line.add_option("--out", arguments.out, "Where the joined results go")
      ->required()
      ->type_name("DIR");
  add_threshold_option(line, arguments.threshold);
  line.footer(
      "Example:\n  mpirun -n 8 gpuharness run builtin:ci --shard auto --out parts\n  "
      "gpuharness merge parts --out merged");
}

}  // namespace gpuharness

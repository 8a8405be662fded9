#include "harness/run/run_identity.hpp"

#include <fmt/format.h>

#include "harness/common/installation.hpp"
#include "harness/common/sha256.hpp"
#include "harness/engine/fingerprints.hpp"
#include "harness/run/shards.hpp"

namespace gpuharness {

RunIdentity identify_run(const Plan& plan, const std::vector<Selected>& selected,
                         const RunOptions& options, const Environment& environment) {
  std::string build = environment.commit + stamp_of(harness_library());
  for (const PluginRecord& plugin : environment.plugins) build += plugin.sha256;

  const DeviceInfo* gpu = environment.device(BackendKind::cuda);
  std::string device = gpu == nullptr ? "host" : gpu->name;
  std::string shard;
  if (const auto& own = environment.shard) {
    shard = fmt::format("{}/{} {}", own->index, own->count, own->replicate);
    // A health check must resume on the same GPU.
    if (own->replicate) device += own->node + own->device;
  }

  std::string cases = config_digest(plan, options, environment.seed);
  std::string inputs;  // their sizes and times, because hashing a large file would delay every run
  for (const auto& [planned, skip_reason] : selected) {
    cases += planned->id + '\n';
    const ProblemRequest& request = planned->problem->request;
    for (const auto* files : {&request.inputs, &request.expected.files}) {
      for (const auto& [name, file] : *files) inputs += stamp_of(request.resolve(file)) + '\n';
    }
  }
  cases += fmt::format("{} {} {} {}", options.bare_buffers, options.capture, options.in_process,
                       environment.profiler.value_or(""));

  return {{"build of gpuharness or of a plugin", sha256_of(build)},
          {"seed", std::to_string(environment.seed)},
          {"device", sha256_of(device)},
          {"shard", shard},
          {"config, --filter or choice of checks", sha256_of(cases)},
          {"version of an input file", sha256_of(inputs)},
          {"--dump", sha256_of(options.dump.value_or(""))}};
}

}  // namespace gpuharness

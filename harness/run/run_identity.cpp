#include "harness/run/run_identity.hpp"

#include <fmt/format.h>
#include <sha2.h>

#include "harness/common/installation.hpp"
#include "harness/run/shards.hpp"

namespace gpuharness {
namespace {

std::string sha256_of_text(const std::string& text) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hash{};
  return SHA256Data(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), hash.data());
}

// Size and time stand in for a hash, because hashing a large file would delay every run.
std::string size_and_time_of(const std::filesystem::path& file) {
  std::error_code absent;
  return fmt::format("{} {}\n", file_size(file, absent),
                     last_write_time(file, absent).time_since_epoch().count());
}

}  // namespace

RunIdentity identify_run(const Plan& plan, const std::vector<Selected>& selected,
                         const RunOptions& options, const Environment& environment) {
  std::string build = environment.commit + size_and_time_of(harness_library());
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
  std::string inputs;
  for (const auto& [planned, skip_reason] : selected) {
    cases += planned->id + '\n';
    const ProblemRequest& request = planned->problem->request;
    for (const auto* files : {&request.inputs, &request.expected.files}) {
      for (const auto& [name, file] : *files) inputs += size_and_time_of(request.resolve(file));
    }
  }
  cases += fmt::format("{} {} {} {}", options.bare_buffers, options.capture, options.in_process,
                       environment.profiler.value_or(""));

  return {{"build of gpuharness or of a plugin", sha256_of_text(build)},
          {"seed", std::to_string(environment.seed)},
          {"device", sha256_of_text(device)},
          {"shard", shard},
          {"config, --filter or choice of checks", sha256_of_text(cases)},
          {"version of an input file", sha256_of_text(inputs)},
          {"--dump", sha256_of_text(options.dump.value_or(""))}};
}

}  // namespace gpuharness

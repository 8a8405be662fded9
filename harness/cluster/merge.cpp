#include "harness/cluster/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/cluster/health.hpp"
#include "harness/common/errors.hpp"
#include "harness/results/read_results.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> shard_files(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    const std::size_t before = files.size();
    std::error_code not_a_folder;
    bool has_shards = false;
    for (const auto& entry : fs::directory_iterator{path, not_a_folder}) {
      if (!entry.is_directory() || !entry.path().filename().string().starts_with("shard-"))
        continue;
      has_shards = true;
      if (exists(results_file(entry.path()))) files.push_back(results_file(entry.path()));
    }
    std::sort(files.begin() + static_cast<std::ptrdiff_t>(before), files.end());
    if (!has_shards) files.push_back(results_file(path));
  }
  if (files.empty())
    throw BadInput{paths.front() + ": none of its shard folders has a results.json."};
  return files;
}

struct ShardFile {
  std::string name;
  ShardRecord record;
  Results results;
};

ShardFile read_shard(const fs::path& file) {
  Results results = read_results(file);
  const auto refuse = [&](const char* cause) {
    return BadInput{fmt::format("{}: {}", file.string(), cause)};
  };
  const std::optional<ShardRecord> record = results.environment.shard;
  if (!record) throw refuse("is not a shard of a run. Run with --shard I/N or --shard auto.");
  if (results.environment.interrupted) throw refuse("this shard was interrupted. Run it again.");
  if (record->positions.size() != results.cases.size() || record->index < 1 ||
      record->index > record->count) {
    throw refuse("its shard record does not match its cases.");
  }
  return {file.string(), *record, std::move(results)};
}

// Returns the name of a plugin that one run lacks, or whose hash differs between the two.
std::optional<std::string> differing_plugin(const Environment& a, const Environment& b) {
  for (const auto& [own, other] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
    for (const PluginRecord& plugin : own->plugins) {
      const auto counterpart = std::ranges::find(other->plugins, plugin.name, &PluginRecord::name);
      if (counterpart == other->plugins.end() || counterpart->sha256 != plugin.sha256)
        return plugin.name;
    }
  }
  return std::nullopt;
}

// If two replicas ran on the same GPU, the health check has left another GPU untested.
void check_distinct_gpus(const std::map<std::uint64_t, ShardFile>& replicas) {
  std::map<std::string, const ShardFile*> by_uuid;
  for (const auto& [index, replica] : replicas) {
    const DeviceInfo* gpu = replica.results.environment.device(BackendKind::cuda);
    const bool used_it = std::ranges::any_of(replica.results.cases, [](const CaseResult& result) {
      return result.backend == BackendKind::cuda && result.status != Status::skipped;
    });
    if (gpu == nullptr || !gpu->uuid || !used_it) continue;
    if (const auto [counterpart, is_new] = by_uuid.try_emplace(*gpu->uuid, &replica); !is_new) {
      throw BadInput{fmt::format(
          "{}: ran on the same GPU as {} ({}). With --replicate each shard needs a GPU of its own: "
          "start one task for each GPU, or give each its --gpu.",
          replica.name, counterpart->second->name, counterpart->first)};
    }
  }
}

void check_same_run(const ShardFile& first, const ShardFile& other) {
  const auto refuse = [&](const std::string& how) {
    throw BadInput{
        fmt::format("{}: {} {}. Merge the shards of one run.", other.name, how, first.name)};
  };
  if (other.record.count != first.record.count) {
    refuse(fmt::format("is one of {} shards, but there are {} according to", other.record.count,
                       first.record.count));
  }
  if (other.record.replicate != first.record.replicate) refuse("differs in --replicate from");
  const Environment& expected = first.results.environment;
  const Environment& own = other.results.environment;
  if (const auto plugin = differing_plugin(expected, own))
    refuse(fmt::format(R"(ran a different build of the plugin "{}" than)", *plugin));
  if (own.version != expected.version || own.commit != expected.commit)
    refuse("was made by a different build of gpuharness than");
  if (other.record.config != first.record.config ||
      other.results.requirements.size() != first.results.requirements.size()) {
    refuse("has a different config, seed, --filter, --check-only or --guard-pages than");
  }
}

Environment joined_environment(const std::vector<Results>& shards) {
  Environment whole = shards.front().environment;
  whole.shard.reset();
  auto& records = whole.merged_from.emplace();
  for (const Results& part : shards) {
    const Environment& own = part.environment;
    records.emplace_back(own.shard.value_or(ShardRecord{})).positions.clear();
    whole.started = std::min(whole.started, own.started);
    whole.wall_s = std::max(whole.wall_s, own.wall_s);
    if (whole.host_name != own.host_name) whole.host_name.reset();
    if (!whole.no_gpu_reason) whole.no_gpu_reason = own.no_gpu_reason;
    for (const DeviceInfo& device : own.devices) {
      const auto known = std::ranges::find(whole.devices, device.backend, &DeviceInfo::backend);
      if (known == whole.devices.end()) {
        whole.devices.push_back(device);
        continue;
      }
      const bool is_one_device = known->uuid == device.uuid;
      if (!known->limits) *known = device;
      if (!is_one_device) known->uuid.reset();
    }
  }
  return whole;
}

// Every shard lists every requirement. The verdict is taken from the shard that ran its case.
void join_parts(const std::vector<Results>& shards, Results& whole) {
  std::map<std::uint64_t, const CaseResult*> by_position;
  std::map<std::string, const Results*> owners;
  for (const Results& part : shards) {
    const auto positions = part.environment.shard.value_or(ShardRecord{}).positions;
    for (std::size_t i = 0; i < part.cases.size(); ++i) {
      by_position[positions.at(i)] = &part.cases[i];
      owners[part.cases[i].id] = &part;
    }
  }
  for (const auto& [position, result] : by_position) whole.cases.push_back(*result);
  whole.requirements = shards.front().requirements;
  for (std::size_t i = 0; i < whole.requirements.size(); ++i) {
    const auto owner = owners.find(whole.requirements[i].id);
    if (owner != owners.end()) whole.requirements[i] = owner->second->requirements.at(i);
  }
}

}  // namespace

std::vector<Results> read_shards(const std::vector<std::string>& paths) {
  std::map<std::uint64_t, ShardFile> by_index;
  for (const fs::path& file : shard_files(paths)) {
    ShardFile shard = read_shard(file);
    if (!by_index.empty()) check_same_run(by_index.begin()->second, shard);
    const std::uint64_t index = shard.record.index;
    if (const auto [counterpart, is_new] = by_index.try_emplace(index, std::move(shard)); !is_new) {
      throw BadInput{fmt::format("{}: repeats shard {}, which {} holds. Give each once.",
                                 file.string(), index, counterpart->second.name)};
    }
  }
  const ShardFile& first = by_index.begin()->second;
  if (first.record.replicate) check_distinct_gpus(by_index);
  std::vector<Results> shards;
  for (std::uint64_t index = 1; index <= first.record.count; ++index) {
    if (!by_index.contains(index)) {
      throw BadInput{
          fmt::format("{}: {} of the {} shards of this run were given; shard {} is missing.",
                      first.name, by_index.size(), first.record.count, index)};
    }
    shards.push_back(std::move(by_index.at(index).results));
  }
  return shards;
}

Results merge_shards(const std::vector<Results>& shards, double threshold) {
  Results whole;
  whole.environment = joined_environment(shards);
  if (shards.front().environment.shard.value_or(ShardRecord{}).replicate) {
    join_replicas(shards, threshold, whole);
  } else {
    join_parts(shards, whole);
  }
  return whole;
}

}  // namespace gpuharness

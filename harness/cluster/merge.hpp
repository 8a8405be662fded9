// The shards of a run, joined.
#pragma once

#include <filesystem>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

// Each path is a results file, its folder, or a folder of shard-* folders. Returns one for each
// shard, in order. Throws BadInput unless they are all the shards of one run, each once and whole.
std::vector<Results> read_shards(const std::vector<std::string>& paths);

// `threshold` is for replicas: see health.hpp.
Results merge_shards(const std::vector<Results>& shards, double threshold);

}  // namespace gpuharness

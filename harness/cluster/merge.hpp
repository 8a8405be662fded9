// Reads the shards of a run and merges them.
#pragma once

#include <filesystem>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

// Each path is a results file, its folder, or a folder of shard-* folders. Returns the results of
// each shard, in order. Throws BadInput unless every shard of one run is there, once and complete.
std::vector<Results> read_shards(const std::vector<std::string>& paths);

// `threshold` applies only to a run with --replicate: see health.hpp.
Results merge_shards(const std::vector<Results>& shards, double threshold);

}  // namespace gpuharness

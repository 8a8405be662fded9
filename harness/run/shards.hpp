// Splits a plan's cases into shards, in the same way on every machine.
#pragma once

#include "harness/cluster/launcher.hpp"
#include "harness/run/options.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {

// A hash of everything that decides what runs and how it is checked. It does not depend on where
// the files are.
std::string config_digest(const Plan& plan, const RunOptions& options, std::int64_t seed);

// Removes the other shards' cases from `selected`. The record's device is "the host", which the
// caller replaces if it uses a GPU.
ShardRecord take_shard(const Plan& plan, const RunOptions& options, Shard shard, std::int64_t seed,
                       std::vector<Selected>& selected);

}  // namespace gpuharness

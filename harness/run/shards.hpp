// A plan's cases, dealt out to shards in a way that depends on no machine.
#pragma once

#include "harness/cluster/launcher.hpp"
#include "harness/run/options.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {

// Of all that decides what is run and how it is judged, but not of where the files lie.
std::string config_digest(const Plan& plan, const RunOptions& options, std::int64_t seed);

// Leaves this shard's cases in `selected`. The record's device is the host.
ShardRecord take_shard(const Plan& plan, const RunOptions& options, Shard shard, std::int64_t seed,
                       std::vector<Selected>& selected);

}  // namespace gpuharness

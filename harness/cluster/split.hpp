// A plan's cases, dealt out to shards in a way that depends on no machine.
#pragma once

#include "harness/cluster/launcher.hpp"
#include "harness/run/options.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {

// Leaves this shard's cases in `selected`. The record's device is the host.
ShardRecord take_shard(const Plan& plan, const RunOptions& options, Shard shard, std::int64_t seed,
                       std::vector<Selected>& selected);

}  // namespace gpuharness

// The health check of --replicate: compares replicas of one run with each other.
#pragma once

#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

// Adds every replica's cases and requirements to `whole`, with the shard's number in their ids.
// Each case also gets the requirement `like_its_peers`: it must run if its peers do, and be at most
// `threshold` slower than the median of the devices of its model. Every failure names its device
// and node.
void join_replicas(const std::vector<Results>& replicas, double threshold, Results& whole);

}  // namespace gpuharness

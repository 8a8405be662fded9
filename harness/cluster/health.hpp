// Replicas of one run, held to each other.
#pragma once

#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

// Adds every replica's cases and requirements, marked with its shard. Each case also gets the
// requirement to be like its peers: to run if they do, and to be no slower than the median of the
// devices of its model by more than `threshold`. Every failure names its device and node.
void join_replicas(const std::vector<Results>& replicas, double threshold, Results& whole);

}  // namespace gpuharness

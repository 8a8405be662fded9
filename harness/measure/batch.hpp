// Google Benchmark as the runner of timed batches.
#pragma once

#include <cstddef>
#include <functional>

namespace gpuharness {

// Calls `sample` `count` times as the iterations of one benchmark with manual time. It returns the
// seconds that it measured. An exception ends the batch and is thrown from here.
void run_batch(std::size_t count, const std::function<double()>& sample);

}  // namespace gpuharness

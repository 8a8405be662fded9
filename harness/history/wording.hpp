// The text that the history's console table and its HTML page share.
#pragma once

#include <string>

#include "harness/history/history.hpp"

namespace gpuharness {

// The user's revision, or that of gpuharness for a run that records none.
std::string revision_of(const StoredRun& run);

// The id, and the parameters that tell the series from others with the same id.
std::string title_of(const Series& series);

// "step of +10.0% at 84d74bfd30 ..."
std::string describe_movement(const History& history, const Series& series,
                              const Movement& movement);

// "40 runs, 12 series; 1 step, 0 drifts; threshold 2% or 0.5 µs"
std::string count_history(const History& history);

}  // namespace gpuharness

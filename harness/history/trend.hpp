// Where a sequence of times stepped or drifted.
#pragma once

#include <span>
#include <vector>

namespace gpuharness {

struct TimeSample {
  double seconds;
  double relative_error;  // one standard deviation, as the run's own samples show it
};

// A step lies between two neighbours. A drift may span any number of runs.
struct Movement {
  bool is_step;
  std::size_t from;  // the last index at the old time
  std::size_t to;    // the first at the new
};

struct Trend {
  std::vector<double> fitted_s;  // for each time
  std::vector<Movement> movements;
};

// A movement counts if it exceeds both `threshold`, a share of the time, and the gate's floor.
Trend find_trend(std::span<const TimeSample> times, double threshold);

}  // namespace gpuharness

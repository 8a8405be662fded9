// Finds the steps and drifts in a sequence of times.
#pragma once

#include <span>
#include <vector>

namespace gpuharness {

struct TimeSample {
  double seconds;
  double relative_error;  // one standard deviation, estimated from the run's own samples
};

// A step lies between two neighbours. A drift may span any number of runs.
struct Movement {
  bool is_step;
  std::size_t from;  // the last index at the old time
  std::size_t to;    // the first index at the new time
};

struct Trend {
  std::vector<double> fitted_s;  // for each time
  std::vector<Movement> movements;
};

// A movement is reported if it exceeds both `threshold`, a fraction of the time, and `floor_s`.
Trend find_trend(std::span<const TimeSample> times, double threshold, double floor_s);

}  // namespace gpuharness

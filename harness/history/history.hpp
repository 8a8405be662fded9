// The history of each case on each device, over the stored runs.
#pragma once

#include <string>
#include <vector>

#include "harness/history/stored_runs.hpp"
#include "harness/history/trend.hpp"

namespace gpuharness {

struct HistoryOptions {
  std::vector<std::string> filters;  // globs on ids; if empty, every case is included
  double threshold = 0.02;
  bool by_model = false;  // the GPUs of one model make one series
};

struct HistoryPoint : CaseFigures {
  std::size_t run = 0;  // an index into the history's runs
  double fitted_s = 0;  // zero if it was not timed
};

struct Series {
  std::string id;  // as the latest run spelled it
  std::string device;
  // What tells it from other series of the same id: parameters, or a timing method. Usually empty.
  std::string parameters;
  std::vector<HistoryPoint> points;
  std::vector<Movement> movements;  // their indices are those of `points`
};

struct History {
  std::vector<StoredRun> runs;  // the oldest first, without their cases
  std::vector<Series> series;   // by device, then by id
  std::vector<std::string> passed_over;
  double threshold = 0;
  double floor_s = 0;  // the smallest in use: each timing method has its own
};

History make_history(StoredRuns stored, const HistoryOptions& options);

}  // namespace gpuharness

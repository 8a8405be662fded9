// A run against a baseline, case by case. Cases are matched on their resolved parameters.
#pragma once

#include "harness/results/records.hpp"

namespace gpuharness {

struct CompareOptions {
  double threshold = 0.02;  // the share by which a time may move and still be the same
  bool subset = false;      // cases that the run lacks have not vanished; skipped ones still have
};

bool has_times(const Results& results);

// Throws BadInput, naming `file`, for a baseline that would leave the run unguarded.
void check_baseline(const Results& baseline, const std::string& file, bool run_is_timed);

// A case that is skipped or missing now gets a verdict only if it passed before.
Changes compare(const Results& before, const Results& after, const CompareOptions& options = {});

}  // namespace gpuharness

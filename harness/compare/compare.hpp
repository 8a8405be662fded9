// Compares a run with a baseline, case by case. case_matcher.hpp says how cases are matched.
#pragma once

#include "harness/results/records.hpp"

namespace gpuharness {

struct CompareOptions {
  double threshold = 0.02;  // the fraction by which a time may change and count as the same
  bool subset = false;      // missing cases do not count as vanished, but skipped ones do
};

bool has_times(const Results& results);

// Throws BadInput, naming `file`, if the baseline was interrupted or lacks the times that the run
// needs.
void check_baseline(const Results& baseline, const std::string& file, bool run_is_timed);

// A case that is skipped or missing now gets a verdict only if it passed before.
Changes compare(const Results& before, const Results& after, const CompareOptions& options = {});

}  // namespace gpuharness

// Results that no run gave, for the writers and the comparison.
#pragma once

#include <sstream>

#include "harness/report/writers.hpp"
#include "harness/stats/statistics.hpp"

namespace test {

inline gpuharness::CaseResult timed_case(const std::string& variant,
                                         const std::vector<double>& samples) {
  using namespace gpuharness;
  const double seconds = median(samples);
  CaseResult result;
  result.id = "scan/reduce/" + variant + "/n=8";
  result.op = "scan/reduce";
  result.variant = variant;
  result.backend = BackendKind::cuda;
  result.vendor = variant == "cub" || variant == "thrust";
  result.baseline = variant == "original";
  result.params = {{"dtype", "f32"}, {"n", std::int64_t{8}}};
  result.problem_label = "n=8";
  result.status = Status::passed;
  result.accuracy = {.bound_used = 0.125,
                     .allowance = ToleranceKind::derived,
                     .depth = 12,
                     .ulp_histogram = {},
                     .statistical_used = {},
                     .rms_ratio = {}};
  Timing& timing = result.timing.emplace();
  timing.median_s = seconds;
  timing.ci95_s = median_interval(samples);
  timing.warm_s = seconds / 2;
  timing.samples_s = samples;
  result.throughput = {.bytes_per_s = 6e6 / seconds, .fraction_of_limit = 2e-6 / seconds};
  return result;
}

inline gpuharness::CaseResult timed_case(const std::string& variant, double seconds) {
  return timed_case(variant, std::vector<double>(25, seconds));
}

inline gpuharness::CaseResult untimed_case(const std::string& variant, gpuharness::Status status,
                                           const std::string& reason = "") {
  gpuharness::CaseResult result = timed_case(variant, 1);
  static_cast<gpuharness::Outcome&>(result) = {};
  result.throughput.reset();
  result.status = status;
  result.reason = reason;
  return result;
}

inline gpuharness::Results results_of(std::vector<gpuharness::CaseResult> cases) {
  gpuharness::Results results;
  results.cases = std::move(cases);
  return results;
}

inline std::string written_by(void (*write)(std::ostream&, const gpuharness::Results&),
                              const gpuharness::Results& results) {
  std::ostringstream text;
  write(text, results);
  return text.str();
}

}  // namespace test

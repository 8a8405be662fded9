// One variant's samples with a cold cache, which give its headline time.
#pragma once

#include <span>
#include <vector>

#include "harness/measure/stopping_rule.hpp"
#include "harness/measure/stopwatch.hpp"
#include "harness/measure/timed_variant.hpp"

namespace gpuharness {

class ColdSamples {
 public:
  ColdSamples(const TimedVariant& variant, TimingMode mode, const TimingRule& rule,
              Stopwatch& stopwatch);

  void take_sample();
  // Works out the samples that were taken before the stopwatch's last collect().
  void read_new_samples();
  [[nodiscard]] std::span<const double> samples() const { return timing_.samples_s; }

  // The median and its interval, without the samples that came before the time settled. With CUPTI
  // it has the stages too.
  [[nodiscard]] Timing summary() const;

 private:
  void take_lap();

  const TimedVariant& variant_;
  TimingMode mode_;
  const TimingRule& rule_;
  Stopwatch& stopwatch_;
  std::vector<Lap> laps_;
  Timing timing_;
};

}  // namespace gpuharness

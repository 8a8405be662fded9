// Checked, cold-cache cases inside your own Google Benchmark program. docs/library.md is the guide.
#pragma once

#include <benchmark/benchmark.h>

#include <string>

#include "gpuharness/engine.hpp"

namespace gh {

// Registers a benchmark for each timed case. It must live until the benchmarks have run.
class Benchmarks {
 public:
  explicit Benchmarks(const Cases& cases) : engine_{cases} {
    for (const std::string& id : engine_.timed_cases()) {
      benchmark::RegisterBenchmark(id.c_str(),
                                   [this, id](benchmark::State& state) { run(id, state); })
          ->UseManualTime()
          ->Iterations(1)
          ->Unit(benchmark::kMicrosecond);
    }
  }

  // For main to return, since Google Benchmark exits with 0 after an error. It is 1 if a case did
  // not pass its check, and 3 if every case that was tried was skipped.
  [[nodiscard]] int exit_status() const {
    if (has_failed_) return 1;
    return has_skipped_ && !has_passed_ ? 3 : 0;
  }

 private:
  // The one iteration is a whole measurement, whose time is the median of its samples.
  void run(const std::string& id, benchmark::State& state) {
    while (state.KeepRunning()) {
      const Measurement measured = engine_.measure(id);
      if (measured.status != Measurement::Status::passed) {
        (measured.status == Measurement::Status::skipped ? has_skipped_ : has_failed_) = true;
        state.SkipWithError(measured.message.c_str());
        return;
      }
      has_passed_ = true;
      state.SetIterationTime(measured.seconds);
      state.SetLabel(measured.message);
      state.counters["samples"] = static_cast<double>(measured.samples);
      state.counters["tolerance_used"] = measured.tolerance_used;
      if (measured.bytes_per_s > 0) state.counters["bytes_per_second"] = measured.bytes_per_s;
      if (measured.items_per_s > 0) state.counters["items_per_second"] = measured.items_per_s;
    }
  }

  Engine engine_;
  bool has_passed_ = false;
  bool has_failed_ = false;
  bool has_skipped_ = false;
};

}  // namespace gh

#include "harness/measure/batch.hpp"

#include <benchmark/benchmark.h>

#include <exception>
#include <stdexcept>
#include <vector>

namespace gpuharness {
namespace {

class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

}  // namespace

void run_batch(std::size_t count, const std::function<double()>& sample) {
  std::exception_ptr failure;
  std::size_t taken = 0;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        if (!failure) state.SetIterationTime(sample());
      } catch (...) {
        failure = std::current_exception();
      }
      ++taken;
    }
  };
  benchmark::RegisterBenchmark("batch", body)
      ->UseManualTime()
      ->Iterations(static_cast<benchmark::IterationCount>(count))
      ->Repetitions(1);
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  if (taken == 0)
    throw std::runtime_error{"Google Benchmark ran nothing: unset BENCHMARK_* variables"};
}

}  // namespace gpuharness

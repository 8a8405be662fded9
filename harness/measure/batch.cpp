#include "harness/measure/batch.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

namespace gpuharness {
namespace {

class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// The library takes its settings from BENCHMARK_* variables, which a user may have set for other
// programs. Arguments outrank them, and a release passes over those that it does not know.
bool override_the_environment() {
  std::vector<std::string> words{"gpuharness",
                                 "--benchmark_list_tests=false",
                                 "--benchmark_dry_run=false",
                                 "--benchmark_min_warmup_time=0",
                                 "--benchmark_repetitions=1",
                                 "--benchmark_enable_random_interleaving=false",
                                 "--benchmark_perf_counters=",
                                 "--benchmark_format=console",
                                 "--benchmark_out=",
                                 "--benchmark_out_format=json",
                                 "--benchmark_color=false",
                                 "--benchmark_time_unit=ns",
                                 "--v=0"};
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  // The library keeps the pointer to the program's name.
  static std::string program = words.front();
  arguments.front() = program.data();
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, arguments.data());
  return true;
}

}  // namespace

void run_batch(std::size_t count, const std::function<double()>& sample) {
  [[maybe_unused]] static const bool is_set_up = override_the_environment();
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
  if (taken == 0) throw std::runtime_error{"Google Benchmark ran nothing"};
}

}  // namespace gpuharness

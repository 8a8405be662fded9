// A Google Benchmark program with a benchmark of its own, and checked kernels beside it.
#include <string>

#include "gpuharness/benchmark.hpp"

static void make_string(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(std::string(100, 'x').size());
}
BENCHMARK(make_string);

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  gh::Benchmarks kernels{{.config = CONFIG, .plugin = {PLUGIN}}};
  benchmark::RunSpecifiedBenchmarks();
  return kernels.exit_status();
}

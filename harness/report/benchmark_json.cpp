// A case's samples become up to ten "repetitions", each the median of a consecutive tenth, so that
// compare.py's U test has something to work on. Its cpu_time repeats the measured time.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <span>

#include "harness/common/text.hpp"
#include "harness/report/wording.hpp"
#include "harness/report/writers.hpp"
#include "harness/results/json.hpp"
#include "harness/stats/blocks.hpp"
#include "harness/stats/statistics.hpp"

namespace gpuharness {
namespace {

using BenchmarkRun = benchmark::BenchmarkReporter::Run;

constexpr std::size_t most_repetitions = 10;

void set_time(BenchmarkRun& run, double seconds, std::size_t iterations) {
  run.iterations = static_cast<benchmark::IterationCount>(iterations);
  run.real_accumulated_time = run.cpu_accumulated_time = seconds * static_cast<double>(iterations);
}

std::vector<BenchmarkRun> runs_of(const CaseResult& result, const Timing& timing,
                                  std::int64_t family) {
  const std::span samples{timing.samples_s};
  const std::size_t repetitions = std::min(samples.size(), most_repetitions);
  BenchmarkRun run{};
  run.run_name.function_name = printable(result.id);
  run.family_index = family;
  run.per_family_instance_index = 0;
  run.repetitions = static_cast<std::int64_t>(repetitions);
  run.repetition_index = 0;
  run.report_label = printable(limits_of_check(result));

  std::vector<BenchmarkRun> runs;
  for (std::size_t i = 0; i < repetitions; ++i) {
    const std::span block = block_of(samples, i, repetitions);
    run.repetition_index = static_cast<std::int64_t>(i);
    set_time(run, median(block), block.size());
    runs.push_back(run);
  }
  run.run_type = BenchmarkRun::RT_Aggregate;
  run.aggregate_name = "median";
  if (result.throughput) {
    run.counters["bytes_per_second"] = result.throughput->bytes_per_s;
    run.counters["items_per_second"] = result.throughput->items_per_s;
  }
  set_time(run, timing.median_s, std::max<std::size_t>(repetitions, 1));
  runs.push_back(run);
  return runs;
}

}  // namespace

void write_benchmark_json(std::ostream& out, const Results& results) {
  // The reporter's own context would describe this machine and this moment, and the results may
  // come from another. So the context is the run's, and the reporter writes the rest.
  const Environment& environment = results.environment;
  Json context{{"date", environment.started},
               {"executable", "gpuharness"},
               {"commit", environment.commit},
               {"json_schema_version", 1}};
  for (const DeviceInfo& device : environment.devices)
    context[name_of(device.backend)] = device.name;
  out << "{\"context\": " << json_text(context, 1) << ",\n\"benchmarks\": [\n";

  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&out);
  std::int64_t family = 0;
  for (const CaseResult& result : results.cases) {
    if (result.timing) reporter.ReportRuns(runs_of(result, *result.timing, family++));
  }
  reporter.Finalize();
}

}  // namespace gpuharness

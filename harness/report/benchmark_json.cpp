// A case's samples become up to ten "repetitions", each the median of a consecutive tenth, so that
// compare.py's U test has something to work on. Its cpu_time repeats the measured time.
#include <algorithm>
#include <span>
#include <utility>

#include "harness/compare/blocks.hpp"
#include "harness/measure/statistics.hpp"
#include "harness/report/json.hpp"
#include "harness/report/wording.hpp"
#include "harness/report/writers.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t most_repetitions = 10;

// One a line.
class BenchmarkRows {
 public:
  explicit BenchmarkRows(std::ostream& out) : out_{out} {}

  void add_case(const CaseResult& result, const Timing& timing) {
    const std::span samples{timing.samples_s};
    const std::size_t repetitions = std::min(samples.size(), most_repetitions);
    Json row{{"name", result.id},
             {"family_index", families_++},
             {"per_family_instance_index", 0},
             {"run_name", result.id},
             {"run_type", "iteration"},
             {"repetitions", repetitions},
             {"threads", 1},
             {"time_unit", "ns"}};
    if (result.accuracy && result.accuracy->checked < result.accuracy->total)
      row["label"] = how_much_checked(*result.accuracy);
    for (std::size_t i = 0; i < repetitions; ++i) {
      const std::span block = block_of(samples, i, repetitions);
      row["repetition_index"] = i;
      write(row, median(block), block.size());
    }
    row.erase("repetition_index");
    row["name"] = result.id + "_median";
    row["run_type"] = "aggregate";
    row["aggregate_name"] = "median";
    row["aggregate_unit"] = "time";
    if (result.throughput) {
      row["bytes_per_second"] = result.throughput->bytes_per_s;
      row["items_per_second"] = result.throughput->items_per_s;
    }
    write(row, timing.median_s, repetitions);
  }

 private:
  void write(Json& row, double seconds, std::size_t iterations) {
    row["iterations"] = iterations;
    row["real_time"] = seconds * 1e9;
    row["cpu_time"] = seconds * 1e9;
    out_ << std::exchange(separator_, ",\n") << json_text(row, -1);
  }

  std::ostream& out_;
  const char* separator_ = "\n";
  std::size_t families_ = 0;
};

}  // namespace

void write_benchmark_json(std::ostream& out, const Results& results) {
  const Environment& environment = results.environment;
  Json context{{"date", environment.started},
               {"executable", "gpuharness"},
               {"commit", environment.commit},
               {"json_schema_version", 1}};
  for (const DeviceInfo& device : environment.devices)
    context[name_of(device.backend)] = device.name;

  out << "{\"context\": " << json_text(context, 1) << ",\n\"benchmarks\": [";
  BenchmarkRows rows{out};
  for (const CaseResult& result : results.cases) {
    if (result.timing) rows.add_case(result, *result.timing);
  }
  out << "\n]}\n";
}

}  // namespace gpuharness

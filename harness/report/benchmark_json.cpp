// A case's samples become up to ten "repetitions", each the median of a consecutive tenth, so that
// compare.py's U test has something to work on. Its cpu_time repeats the measured time.
#include <algorithm>
#include <span>
#include <utility>

#include "harness/compare/blocks.hpp"
#include "harness/measure/statistics.hpp"
#include "harness/report/json.hpp"
#include "harness/report/writers.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t most_repetitions = 10;

void add_case(Json& rows, const CaseResult& result, const Timing& timing, std::size_t family) {
  const std::span samples{timing.samples_s};
  const std::size_t repetitions = std::min(samples.size(), most_repetitions);
  const auto add_row = [&](const std::string& name, double seconds,
                           std::size_t iterations) -> Json& {
    return rows.emplace_back(Json{{"name", name},
                                  {"family_index", family},
                                  {"per_family_instance_index", 0},
                                  {"run_name", result.id},
                                  {"repetitions", repetitions},
                                  {"threads", 1},
                                  {"iterations", iterations},
                                  {"real_time", seconds * 1e9},
                                  {"cpu_time", seconds * 1e9},
                                  {"time_unit", "ns"}});
  };

  for (std::size_t i = 0; i < repetitions; ++i) {
    const std::span block = block_of(samples, i, repetitions);
    add_row(result.id, median(block), block.size())
        .update({{"run_type", "iteration"}, {"repetition_index", i}});
  }
  Json& aggregate = add_row(result.id + "_median", timing.median_s, repetitions);
  aggregate.update(
      {{"run_type", "aggregate"}, {"aggregate_name", "median"}, {"aggregate_unit", "time"}});
  if (result.throughput) {
    aggregate["bytes_per_second"] = result.throughput->bytes_per_s;
    aggregate["items_per_second"] = result.throughput->items_per_s;
  }
}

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
  const char* separator = "\n";
  std::size_t family = 0;
  for (const CaseResult& result : results.cases) {
    Json rows = Json::array();
    if (result.timing) add_case(rows, result, *result.timing, family++);
    for (const Json& row : rows) out << std::exchange(separator, ",\n") << json_text(row, -1);
  }
  out << "\n]}\n";
}

}  // namespace gpuharness

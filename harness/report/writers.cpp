#include "harness/report/writers.hpp"

#include "harness/common/files.hpp"

namespace gpuharness {

void write_reports(const std::filesystem::path& folder, const Results& results) {
  for (const auto& format : {std::pair{"results.json", &write_results_json},
                             std::pair{"benchmark.json", &write_benchmark_json}}) {
    write_file(folder / format.first, [&](std::ostream& out) { format.second(out, results); });
  }
}

}  // namespace gpuharness

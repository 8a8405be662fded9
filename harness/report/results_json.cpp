#include "harness/report/record_fields.hpp"
#include "harness/report/writers.hpp"

namespace gpuharness {
namespace {

constexpr int schema_version = 1;

// The GPU's main facts stand at the top too, null without one.
Json encode_environment(const Environment& environment) {
  const DeviceInfo* gpu = environment.device(BackendKind::cuda);
  const Json facts = gpu == nullptr ? Json::object() : encode(*gpu);
  Json json{{"gpu", facts.value("name", Json{})}};
  for (const char* key : {"driver", "clocks", "mig", "other_processes"}) {
    json[key] = facts.value(key, Json{});
  }
  json.update(encode(environment));
  return json;
}

// One record a line, so that a large file is small, and can be searched and compared by line.
template <class Records>
void write_list(std::ostream& out, const char* key, const Records& records) {
  out << ",\n\"" << key << "\": [";
  const char* separator = "\n";
  for (const auto& record : records) {
    out << std::exchange(separator, ",\n") << json_text(encode(record), -1);
  }
  out << "\n]";
}

}  // namespace

void write_results_json(std::ostream& out, const Results& results) {
  out << "{\"schema_version\": " << schema_version
      << ",\n\"environment\": " << json_text(encode_environment(results.environment), 1)
      << ",\n\"summary\": " << json_text(encode(results.summary()), -1);
  write_list(out, "requirements", results.requirements);
  write_list(out, "cases", results.cases);
  out << "}\n";
}

}  // namespace gpuharness

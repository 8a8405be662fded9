#include "harness/report/writers.hpp"
#include "harness/results/record_fields.hpp"

namespace gpuharness {
namespace {

// The GPU's main facts stand at the top too, null without one.
Json encode_environment(const Environment& environment) {
  const DeviceInfo* gpu = environment.device(BackendKind::cuda);
  const Json facts = gpu == nullptr ? Json::object() : encode(*gpu);
  Json json{{"gpu", facts.value("name", Json{})}};
  for (const char* key : {"driver", "clocks", "mig", "other_processes"}) {
    json[key] = facts.value(key, Json{});
  }
  json["gpu_uuid"] = facts.value("uuid", Json{});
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

void write_comparison_json(std::ostream& out, const Changes& changes) {
  out << ",\n\"comparison\": {\"failed\":" << (changes.fails() ? "true" : "false");
  fields(changes, [&]<class T>(const char* key, const T& member) {
    if constexpr (std::is_same_v<T, std::vector<CaseChange>>) {
      write_list(out, key, member);
    } else {
      out << ",\"" << key << "\":" << json_text(encode(member), -1);
    }
  });
  out << '}';
}

}  // namespace

void write_results_json(std::ostream& out, const Results& results) {
  out << "{\"schema_version\": " << schema_version
      << ",\n\"environment\": " << json_text(encode_environment(results.environment), 1)
      << ",\n\"summary\": " << json_text(encode(results.summary()), -1);
  write_list(out, "requirements", results.requirements);
  if (results.comparison) write_comparison_json(out, *results.comparison);
  write_list(out, "cases", results.cases);
  out << "}\n";
}

}  // namespace gpuharness

#include "harness/report/read_results.hpp"

#include <fmt/format.h>

#include <sstream>
#include <unordered_set>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/report/record_fields.hpp"

namespace gpuharness {
namespace {

constexpr int deepest_json = 32;

// The library copies values recursively, so deep nesting would overflow the stack.
bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= deepest_json; ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      if (text[i] == '\\') ++i;
    } else {
      if (text[i] == '[' || text[i] == '{') ++depth;
      if (text[i] == ']' || text[i] == '}') --depth;
    }
  }
  return depth > deepest_json;
}

Json parse_results(const std::string& text) {
  if (trim(text).empty()) throw Misfit{"is empty"};
  if (nests_too_deeply(text)) throw Misfit{"is nested too deeply to hold results"};
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw Misfit{"is cut short: its JSON does not end"};
    const auto before = std::string_view{text}.substr(0, error.byte - 1);
    throw Misfit{fmt::format("is not valid JSON in UTF-8, from line {} on",
                             std::ranges::count(before, '\n') + 1)};
  } catch (const Json::out_of_range&) {
    throw Misfit{"holds a number that is too large"};
  }
}

void check_origin(const Json& json) {
  for (const char* key : {"schema_version", "environment", "cases"}) {
    if (json.contains(key)) continue;
    throw Misfit{fmt::format(
        R"(does not hold the results of a run: it has no "{}". Give the run's results.json)", key)};
  }
  int version = 0;
  decode_part("schema_version", json["schema_version"], version);
  // Version 2 only adds keys and words to version 1.
  if (version >= 1 && version <= schema_version) return;
  throw Misfit{fmt::format("has schema_version {}, and this gpuharness reads 1 to {}{}", version,
                           schema_version, version > schema_version ? ". Use a newer one" : "")};
}

// What the types alone do not rule out, and the comparison and the writers rely on.
void check_cases(const Json& listed, std::vector<CaseResult>& cases) {
  const auto is_time = [](double seconds) { return seconds >= 0 && seconds < 1e9; };
  std::unordered_set<std::string_view> ids;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CaseResult& result = cases[i];
    for (const char* key : {"id", "status"}) {
      if (!listed[i].contains(key)) throw Misfit{fmt::format(R"(cases[{}] has no "{}")", i, key)};
    }
    if (!ids.insert(result.id).second) {
      throw Misfit{fmt::format(R"(has the case "{}" twice)", result.id)};
    }
    if (result.status != Status::passed) {  // no time is shown for a wrong result
      result.timing.reset();
      result.throughput.reset();
    }
    if (const auto& timing = result.timing;
        timing && !(is_time(timing->median_s) && std::ranges::all_of(timing->samples_s, is_time))) {
      throw Misfit{
          fmt::format("cases[{}].timing holds a time that is negative, null or over 1e9 s", i)};
    }
  }
}

}  // namespace

std::filesystem::path results_file(const std::filesystem::path& path) {
  std::error_code unreachable;
  return std::filesystem::is_directory(path, unreachable) ? path / "results.json" : path;
}

Results read_results(const std::filesystem::path& path) {
  const std::filesystem::path file = results_file(path);
  std::ostringstream text;
  text << open_for_reading(file).rdbuf();
  try {
    const Json json = parse_results(std::move(text).str());
    check_origin(json);
    auto results = decode<Results>(json);
    check_cases(json["cases"], results.cases);
    return results;
  } catch (const Misfit& misfit) {
    const std::string place = misfit.place.empty() ? "" : misfit.place.substr(1) + " ";
    throw BadInput{fmt::format("{}: {}{}.", file.string(), place, misfit.what())};
  }
}

}  // namespace gpuharness

#include "harness/results/read_results.hpp"

#include <fmt/format.h>

#include <cstring>
#include <sstream>
#include <unordered_set>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/results/record_fields.hpp"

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

// Samples are most of a file's bytes, and parsing them would be most of the time. Their lists are
// flat, and the key's closing quote cannot lie within a string, where it would be escaped.
std::string without_samples(std::string_view text) {
  constexpr std::string_view key = R"(samples_s":)";
  std::string kept;
  for (const void* found = nullptr;
       (found = memmem(text.data(), text.size(), key.data(), key.size())) != nullptr;) {
    const auto after_key =
        static_cast<std::size_t>(static_cast<const char*>(found) - text.data()) + key.size();
    kept += text.substr(0, after_key);
    text.remove_prefix(after_key);
    const std::size_t end = text.find(']');
    if (end == std::string_view::npos || !trim(text.substr(0, end)).starts_with('[')) continue;
    // The line breaks stay, so that a message names the right line.
    kept += '[';
    for (std::size_t at = text.substr(0, end).find('\n'); at < end; at = text.find('\n', at + 1))
      kept += '\n';
    text.remove_prefix(end);
  }
  return kept += text;
}

// A filter for the parser. The keys of a case lie at depth 3, and those of its members at depth 4.
class BriefKeys {
 public:
  bool operator()(int depth, Json::parse_event_t event, const Json& parsed) {
    if (event != Json::parse_event_t::key) return true;
    const std::string_view key = parsed.get_ref<const std::string&>();
    if (depth == 1) {
      is_in_cases_ = key == "cases";
      return key != "comparison" && key != "requirements";
    }
    if (!is_in_cases_) return true;
    if (depth == 3) {
      is_in_figures_ = key == "timing" || key == "accuracy";
      return is_in_figures_ || std::ranges::count(of_case, key) > 0;
    }
    return !is_in_figures_ || std::ranges::count(of_figures, key) > 0;
  }

 private:
  static constexpr std::array<std::string_view, 9> of_case{
      "id", "op", "variant", "backend", "params", "inputs", "knobs", "knob_label", "status"};
  static constexpr std::array<std::string_view, 5> of_figures{"method", "median_s", "ci95_s",
                                                              "bound_used", "allowance"};
  bool is_in_cases_ = false;
  bool is_in_figures_ = false;
};

Json parse_results(const std::string& text, const Json::parser_callback_t& filter) {
  if (trim(text).empty()) throw JsonTypeError{"is empty"};
  if (nests_too_deeply(text)) throw JsonTypeError{"is nested too deeply to hold results"};
  try {
    return Json::parse(text, filter);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw JsonTypeError{"is cut short: its JSON does not end"};
    const auto before = std::string_view{text}.substr(0, error.byte - 1);
    throw JsonTypeError{fmt::format("is not valid JSON in UTF-8, from line {} on",
                                    std::ranges::count(before, '\n') + 1)};
  } catch (const Json::out_of_range&) {
    throw JsonTypeError{"holds a number that is too large"};
  }
}

void check_origin(const Json& json) {
  for (const char* key : {"schema_version", "environment", "cases"}) {
    if (json.contains(key)) continue;
    throw JsonTypeError{fmt::format(
        R"(does not hold the results of a run: it has no "{}". Give the run's results.json)", key)};
  }
  int version = 0;
  decode_part("schema_version", json["schema_version"], version);
  // Version 2 only adds keys and words to version 1.
  if (version >= 1 && version <= schema_version) return;
  throw JsonTypeError{fmt::format("has schema_version {}, and this gpuharness reads 1 to {}{}",
                                  version, schema_version,
                                  version > schema_version ? ". Use a newer one" : "")};
}

// What the types alone do not rule out, and the comparison and the writers rely on.
void check_cases(const Json& listed, std::vector<CaseResult>& cases) {
  const auto is_time = [](double seconds) { return seconds >= 0 && seconds < 1e9; };
  std::unordered_set<std::string_view> ids;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CaseResult& result = cases[i];
    for (const char* key : {"id", "status"}) {
      if (!listed[i].contains(key))
        throw JsonTypeError{fmt::format(R"(cases[{}] has no "{}")", i, key)};
    }
    if (!ids.insert(result.id).second) {
      throw JsonTypeError{fmt::format(R"(has the case "{}" twice)", result.id)};
    }
    if (result.status != Status::passed) {  // no time is shown for a wrong result
      result.timing.reset();
      result.throughput.reset();
    }
    if (const auto& timing = result.timing;
        timing && !(is_time(timing->median_s) && std::ranges::all_of(timing->samples_s, is_time))) {
      throw JsonTypeError{
          fmt::format("cases[{}].timing holds a time that is negative, null or over 1e9 s", i)};
    }
  }
}

// Version 1 has no key for the baseline, which was then the variant of this name.
void migrate_from_version_1(Results& results) {
  for (CaseResult& result : results.cases) result.baseline = result.variant == "original";
}

Results read_results_file(const std::filesystem::path& file, bool in_brief) {
  if (std::error_code absent;
      !exists(file, absent) && exists(file.parent_path() / "UNFINISHED", absent)) {
    throw BadInput{file.string() +
                   ": is not there, because its run has not finished. If that was stopped, `run "
                   "--resume` goes on."};
  }
  std::ostringstream text;
  text << open_for_reading(file).rdbuf();
  try {
    const Json json = in_brief ? parse_results(without_samples(text.view()), BriefKeys{})
                               : parse_results(std::move(text).str(), nullptr);
    check_origin(json);
    auto results = decode<Results>(json);
    check_cases(json["cases"], results.cases);
    if (json["schema_version"] == 1) migrate_from_version_1(results);
    return results;
  } catch (const JsonTypeError& type_error) {
    const std::string place = type_error.place.empty() ? "" : type_error.place.substr(1) + " ";
    throw BadInput{fmt::format("{}: {}{}.", file.string(), place, type_error.what())};
  }
}

}  // namespace

std::filesystem::path results_file(const std::filesystem::path& path) {
  std::error_code unreachable;
  return std::filesystem::is_directory(path, unreachable) ? path / "results.json" : path;
}

Results read_results(const std::filesystem::path& path) {
  return read_results_file(results_file(path), false);
}

Results read_results_in_brief(const std::filesystem::path& path) {
  return read_results_file(results_file(path), true);
}

}  // namespace gpuharness

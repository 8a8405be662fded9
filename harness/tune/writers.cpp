#include "harness/tune/writers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "harness/common/text.hpp"
#include "harness/loader/library.hpp"
#include "harness/report/table.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

std::string spell_knobs(const Named<std::int64_t>& knobs) {
  std::vector<std::string> parts;
  parts.reserve(knobs.size());
  for (const auto& [name, value] : knobs) parts.push_back(fmt::format("{}={}", name, value));
  return fmt::format("{}", fmt::join(parts, ","));
}

void add_candidate(Table& table, const char* role, const Candidate& candidate,
                   const Outcome& by_default) {
  const auto& timing = candidate.outcome.timing;
  const auto& default_timing = by_default.timing;
  table.add_row({{role},
                 {spell_knobs(candidate.knobs)},
                 {word_of(candidate.outcome.status),
                  candidate.outcome.is_failure() ? Style::bad : Style::plain},
                 {timing ? format_seconds(timing->median_s) : ""},
                 {timing && default_timing
                      ? fmt::format("{:.3f}x", default_timing->median_s / timing->median_s)
                      : ""}});
  if (!candidate.outcome.reason.empty()) table.add_note({candidate.outcome.reason});
}

YAML::Node benchmark_of(const Case& planned, const Candidate& winner, const fs::path& folder) {
  const ProblemRequest& request = planned.problem->request;
  const auto relative_to_folder = [&](const std::string& path) {
    return literal_path(fs::proximate(request.resolve(path), folder).string());
  };
  YAML::Node benchmark;
  benchmark["op"] = request.op;
  benchmark["variants"] = planned.variant->name;
  for (const auto& [name, text] : request.params) {
    const bool is_path = std::ranges::count(planned.problem->path_params, name) != 0;
    benchmark["params"][name] = is_path ? relative_to_folder(text) : text;
  }
  for (const auto& [name, file] : request.inputs)
    benchmark["inputs"][name] = relative_to_folder(file);
  for (const auto& [name, drawn] : request.distributions)
    benchmark["distributions"][name][word_of(drawn.kind)] = drawn.arguments;
  for (const auto& [name, file] : request.expected.files)
    benchmark["expected"][name] = relative_to_folder(file);
  if (request.expected.rtol) benchmark["tolerance"]["rtol"] = *request.expected.rtol;
  if (request.expected.atol) benchmark["tolerance"]["atol"] = *request.expected.atol;
  for (const auto& [name, value] : winner.knobs) benchmark["knobs"][name] = value;
  return benchmark;
}

}  // namespace

void write_tuning(std::ostream& out, const Tuning& tuning, bool colour) {
  const Outcome& by_default = tuning.by_default.outcome;
  Table table{{"", "knobs", "verdict", "time", "speed-up"}, 3};
  if (tuning.winner) add_candidate(table, "winner", *tuning.winner, by_default);
  add_candidate(table, "default", tuning.by_default, by_default);
  for (const Candidate& candidate : tuning.tried) {
    if (candidate.outcome.is_failure() && candidate.knobs != tuning.by_default.knobs)
      add_candidate(table, "dropped", candidate, by_default);
  }
  out << styled(tuning.planned->id, Style::bold, colour)
      << fmt::format(": tried {} of {} settings\n", tuning.tried.size(), tuning.grid_points);
  table.write(out, colour);
  if (tuning.winner && tuning.winner->knobs == tuning.by_default.knobs)
    out << "The default stays: no setting that passes is measurably faster.\n";
  out << '\n' << std::flush;
}

void write_tuned_config(std::ostream& out, const std::vector<Tuning>& tunings,
                        const RunnerSettings& settings, const fs::path& folder) {
  YAML::Node config;
  for (const std::string& source : settings.plugins) {
    for (const Library& library : libraries_at(source)) {
      YAML::Node plugin;
      plugin["path"] = literal_path(fs::proximate(library.file, folder).string());
      if (!library.alias.empty()) plugin["as"] = library.alias;
      config["plugins"].push_back(plugin);
    }
  }
  config["seed"] = settings.seed;
  for (const Tuning& tuning : tunings) {
    if (tuning.winner)
      config["benchmarks"].push_back(benchmark_of(*tuning.planned, *tuning.winner, folder));
  }
  out << "# The fastest knobs that `gpuharness tune` found.\n" << config << '\n';
}

}  // namespace gpuharness

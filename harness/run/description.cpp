#include "harness/run/description.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sha2.h>
#include <unistd.h>

#include <chrono>
#include <cmath>

#include "harness/common/profiler.hpp"
#include "harness/common/text.hpp"
#include "harness/common/version.hpp"
#include "harness/run/user_revision.hpp"

namespace gpuharness {
namespace {

const auto process_start = std::chrono::steady_clock::now();

std::optional<std::string> spell_source(const ExpectedSource& source) {
  if (!source.is_used()) return std::nullopt;
  if (!source.variant) return "files";
  return (source.files.empty() ? "the variant " : "files and the variant ") + *source.variant;
}

}  // namespace

double seconds_since_start() {
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - process_start;
  return std::round(1000 * wall.count()) / 1000;
}

Environment describe_build(const Catalog& catalog, const RunnerSettings& settings) {
  Environment environment;
  environment.version = build_info.version;
  environment.commit = build_info.commit;
  environment.dirty = build_info.dirty;
  environment.seed = settings.seed;
  if (const auto tool = attached_profiler()) environment.profiler = word_of(*tool);
  // A profiler would follow git too, and no history uses its distorted times.
  if (!environment.profiler) environment.revision = user_revision();
  if (std::array<char, 256> name{}; gethostname(name.data(), name.size() - 1) == 0)
    environment.host_name = name.data();
  environment.started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
  for (const PluginInfo& plugin : catalog.plugins) {
    std::array<char, SHA256_DIGEST_STRING_LENGTH> hash{};
    SHA256File(plugin.file.c_str(), hash.data());
    environment.plugins.push_back({plugin.name,
                                   std::filesystem::path{plugin.file}.filename().string(),
                                   hash.data(), plugin.compiler, plugin.compiler_flags});
  }
  return environment;
}

CaseResult describe_case(const Case& planned) {
  CaseResult result;
  result.id = planned.id;
  result.op = planned.problem->request.op;
  result.variant = planned.variant->name;
  result.backend = planned.variant->backend;
  result.vendor = planned.variant->is_vendor();
  result.baseline = planned.variant->is_baseline();
  result.arithmetic = planned.variant->arithmetic;
  result.params = planned.problem->params;
  result.inputs = planned.problem->inputs;
  result.expected_from = spell_source(planned.problem->request.expected);
  result.knobs = planned.knobs;
  result.problem_label = planned.problem->label;
  result.knob_label = planned.knob_label;
  return result;
}

std::vector<std::string> arguments_to_repeat(const Case& planned, const RunOptions& options,
                                             const Environment& environment) {
  std::vector<std::string> words{"run"};
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::format("{}", value)});
  };
  for (const std::string& config : options.configs)
    words.push_back(config.starts_with('-') ? "./" + config : config);
  for (const std::string& plugin : options.plugins) add("--plugin", plugin);
  for (const std::string& setting : options.settings) add("--set", setting);
  if (options.against) add("--against", *options.against);
  if (options.device) add("--device", device_choices.at(static_cast<std::size_t>(*options.device)));
  if (const DeviceInfo* gpu = environment.device(BackendKind::cuda); gpu && gpu->index != 0)
    add("--gpu", gpu->index);
  if (options.guard_pages) words.emplace_back("--guard-pages");
  if (options.once) words.emplace_back("--once");
  if (options.thorough) words.emplace_back("--thorough");
  if (options.timeout_s != RunOptions::default_timeout_s) add("--timeout", options.timeout_s);
  add("--seed", environment.seed);
  add("--filter", glob_literal(planned.id));
  return words;
}

std::string shell_command(const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) command += (command.empty() ? "" : " ") + shell_word(word);
  return command;
}

}  // namespace gpuharness

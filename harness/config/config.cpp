#include "harness/config/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "harness/common/text.hpp"
#include "harness/common/value.hpp"
#include "harness/common/written_path.hpp"
#include "harness/config/installed.hpp"
#include "harness/config/split_numbers.hpp"
#include "harness/config/yaml_node.hpp"
#include "harness/loader/library.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t deepest_include = 32;
constexpr std::int64_t largest_integer = std::numeric_limits<std::int64_t>::max();
// A kernel that only reads, or stays in the cache, can beat the copy that sets the limit.
constexpr double largest_fraction = 10;
constexpr double largest_real = std::numeric_limits<double>::max();

// One value or a list, but not an empty one: that would drop the benchmark unnoticed.
std::vector<SourceText> read_values(const YamlNode& node) {
  if (!node.is_list()) return {node.scalar()};
  std::vector<SourceText> values;
  for (const YamlNode& item : node.items()) values.push_back(item.scalar());
  if (values.empty()) refuse_at(node.place(), "this list is empty. Give a value, or leave it out.");
  return values;
}

std::vector<Axis> read_axes(const YamlNode& node) {
  std::vector<Axis> axes;
  for (const auto& [name, values] : node.entries()) {
    refuse_split_numbers(name, values);
    axes.push_back({name, read_values(values)});
  }
  return axes;
}

// [a, b], or several groups: [[a, b], [c, d]].
std::vector<std::vector<SourceText>> read_zips(const YamlNode& node) {
  const std::vector<YamlNode> items = node.items();
  if (std::ranges::none_of(items, &YamlNode::is_list)) return {read_values(node)};
  std::vector<std::vector<SourceText>> groups;
  groups.reserve(items.size());
  for (const YamlNode& group : items) groups.push_back(read_values(group));
  return groups;
}

double read_share(const SourceText& key, const YamlNode& node, double largest) {
  const double share = node.parsed(real_setting, 0.0, largest_real);
  if (share <= largest) return share;
  refuse_at(node.place(),
            fmt::format(R"("{}" is a share, of which 1 is the whole, so {} would decide nothing. )"
                        "For {}%, write {:g}.",
                        key.text, share, share, share / 100));
}

Requirement read_requirement(const YamlNode& node) {
  Requirement need;
  need.place = node.place();
  for (const auto& [key, value] :
       node.entries({"variant", "gpu", "speedup_over", "at_least", "fraction_at_least",
                     "time_at_most_s", "bound_used_at_most"})) {
    const auto amount = [&text = value] { return text.parsed(real_setting, 0.0, largest_real); };
    if (key.text == "variant") need.variant = value.scalar();
    if (key.text == "gpu") need.gpu = value.scalar().text;
    if (key.text == "speedup_over") need.speedup_over = value.scalar();
    if (key.text == "at_least") need.at_least = amount();
    if (key.text == "fraction_at_least")
      need.fraction_at_least = read_share(key, value, largest_fraction);
    if (key.text == "time_at_most_s") need.time_at_most_s = amount();
    if (key.text == "bound_used_at_most") need.bound_used_at_most = read_share(key, value, 1);
  }
  if (need.speedup_over.has_value() != need.at_least.has_value()) {
    refuse_at(need.place, R"("speedup_over" and "at_least" go together. Give both.)");
  }
  if (!need.at_least && !need.fraction_at_least && !need.time_at_most_s &&
      !need.bound_used_at_most) {
    refuse_at(need.place,
              "this requirement demands nothing. Give speedup_over, fraction_at_least, "
              "time_at_most_s or bound_used_at_most.");
  }
  return need;
}

std::vector<Requirement> read_requirements(const YamlNode& node) {
  std::vector<Requirement> requirements;
  std::ranges::transform(node.items(), std::back_inserter(requirements), read_requirement);
  return requirements;
}

std::optional<TimingRule> read_timing(const YamlNode& node) {
  TimingRule rule;
  if (!node.is_map()) return node.parsed(boolean_setting) ? std::optional{rule} : std::nullopt;
  for (const auto& [key, value] :
       node.entries({"budget_s", "precision", "min_samples", "interleave", "graph"})) {
    if (key.text == "budget_s") rule.budget_s = value.parsed(real_setting, 0.0, 3600.0);
    if (key.text == "precision") rule.precision = value.parsed(real_setting, 0.0, 1.0);
    if (key.text == "interleave") rule.interleave = value.parsed(boolean_setting);
    if (key.text == "graph") rule.graph = value.parsed(boolean_setting);
    if (key.text == "min_samples") {
      rule.min_samples = static_cast<std::size_t>(
          value.parsed(integer_setting, TimingRule::fewest_samples, TimingRule::most_samples));
    }
  }
  return rule;
}

// The declared inputs are always checked, so they have no name here.
std::set<InputSet> read_input_sets(const YamlNode& node) {
  if (node.is_empty() && !node.is_list())
    refuse_at(node.place(), R"("input_sets" has no value. List the sets, or write [] for none.)");
  constexpr auto words = words_of(InputSet{});
  const std::vector<std::string> names{words.begin() + 1, words.end()};
  std::set<InputSet> sets;
  for (const YamlNode& item : node.items())
    sets.insert(static_cast<InputSet>(1 + item.parsed(choice_setting, names)));
  return sets;
}

Benchmark read_benchmark(const YamlNode& node, const fs::path& folder) {
  Benchmark benchmark;
  benchmark.folder = folder;
  for (const auto& [key, value] :
       node.entries({"op", "variants", "when", "params", "inputs", "knobs", "zip", "require",
                     "repeat", "timing", "input_sets"})) {
    if (key.text == "op") benchmark.op = value.scalar();
    if (key.text == "variants") benchmark.variants = read_values(value);
    if (key.text == "params") benchmark.params = read_axes(value);
    if (key.text == "inputs") benchmark.inputs = read_axes(value);
    if (key.text == "knobs") benchmark.knobs = read_axes(value);
    if (key.text == "zip") benchmark.zips = read_zips(value);
    if (key.text == "repeat") benchmark.repeat = value.parsed(integer_setting, 1, 1'000'000);
    if (key.text == "timing") benchmark.timing = read_timing(value);
    if (key.text == "input_sets") benchmark.input_sets = read_input_sets(value);
    if (key.text == "when") {
      const std::vector<std::string> backends{"host", "cuda"};
      benchmark.when = static_cast<BackendKind>(value.parsed(choice_setting, backends));
    }
    if (key.text == "require") benchmark.requirements = read_requirements(value);
  }
  if (benchmark.op.place.empty()) {
    refuse_at(node.place(),
              R"(this benchmark has no "op". "gpuharness list" shows the operations.)");
  }
  return benchmark;
}

fs::path existing_path(const YamlNode& node, const fs::path& folder) {
  const SourceText written = node.scalar();
  fs::path path = folder / node.parsed([](const std::string&, const std::string& text) {
    return expand_path(text);
  });
  std::error_code unreachable;
  if (written.text.empty() || !fs::exists(path, unreachable)) {
    refuse_at(
        written.place,
        fmt::format("{}: there is no such file. Paths are relative to the config.", path.string()));
  }
  return path;
}

// PATH, or {path: PATH, as: ALIAS}.
fs::path read_plugin(const YamlNode& node, const fs::path& folder) {
  if (!node.is_map()) return existing_path(node, folder);
  const auto entries = node.entries({"path", "as"});
  fs::path source;
  for (const auto& [key, value] : entries) {
    if (key.text == "path") source = existing_path(value, folder);
  }
  if (source.empty()) refuse_at(node.place(), R"(this plugin has no "path".)");
  const auto under = [&](const std::string&, const std::string& as) { return aliased(as, source); };
  for (const auto& [key, value] : entries) {
    if (key.text == "as") source = value.parsed(under);
  }
  return source;
}

// A pipe has no canonical path.
fs::path identity_of(const fs::path& file) {
  std::error_code error;
  const fs::path canonical = fs::canonical(file, error);
  return error ? file : canonical;
}

class Reader {
 public:
  Config config;

  void read(const fs::path& file) {
    const auto entries =
        YamlNode::load(file).entries({"include", "plugins", "device", "seed", "benchmarks"});
    const fs::path identity = identity_of(file);
    config.files.push_back(identity);
    open_.insert(identity);
    for (const auto& [key, value] : entries) {
      if (key.text == "include") include(value, file.parent_path());
    }
    open_.erase(identity);
    const bool is_new = done_.insert(identity).second;
    for (const auto& [key, value] : entries) {
      if (key.text == "seed") config.seed = value.parsed(integer_setting, 0, largest_integer);
      if (key.text == "device") {
        config.device = static_cast<DeviceChoice>(value.parsed(choice_setting, device_choices));
      }
      if (is_new) add_items(key.text, value, file.parent_path());
    }
  }

 private:
  void include(const YamlNode& files, const fs::path& folder) {
    for (const YamlNode& item : files.items()) {
      const fs::path file = existing_path(item, folder);
      const fs::path identity = identity_of(file);
      if (open_.contains(identity)) {
        refuse_at(item.place(),
                  fmt::format("{} includes itself through this line. Remove it.", file.string()));
      }
      if (open_.size() > deepest_include) {
        refuse_at(item.place(),
                  fmt::format("includes are more than {} deep here, which is the limit.",
                              deepest_include));
      }
      if (!done_.contains(identity)) read(file);
    }
  }

  void add_items(const std::string& key, const YamlNode& list, const fs::path& folder) {
    for (const YamlNode& item : list.items()) {
      if (key == "plugins") config.plugins.push_back(read_plugin(item, folder));
      if (key == "benchmarks") config.benchmarks.push_back(read_benchmark(item, folder));
    }
  }

  std::set<fs::path> open_;
  std::set<fs::path> done_;
};

}  // namespace

Config read_configs(const std::vector<fs::path>& files) {
  Reader reader;
  for (const fs::path& file : files) reader.read(own_or_installed(file));
  return std::move(reader.config);
}

}  // namespace gpuharness

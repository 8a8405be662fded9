#include "harness/config/read_benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "harness/common/value.hpp"
#include "harness/config/split_numbers.hpp"

namespace gpuharness {
namespace {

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
       node.entries({"budget_s", "precision", "min_samples", "interleave", "graph", "method"})) {
    if (key.text == "budget_s") rule.budget_s = value.parsed(real_setting, 0.0, 3600.0);
    if (key.text == "precision") rule.precision = value.parsed(real_setting, 0.0, 1.0);
    if (key.text == "interleave") rule.interleave = value.parsed(boolean_setting);
    if (key.text == "graph") rule.graph = value.parsed(boolean_setting);
    if (key.text == "method") {
      const std::vector<std::string> methods{"cupti", "events"};
      rule.method = static_cast<TimingMethod>(value.parsed(choice_setting, methods));
    }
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

// {normal: [0, 5]}
NamedDistribution read_distribution(const YamlNode& node) {
  using Kind = NamedDistribution::Kind;
  constexpr auto words = words_of(Kind{});
  const std::vector<std::string> names{words.begin(), words.end()};
  const auto entries = node.is_map() ? node.entries(names) : std::vector<YamlNode::Entry>{};
  if (entries.size() != 1 || entries[0].value.items().size() != 2) {
    refuse_at(node.place(),
              "a distribution is one name with two numbers, as in {normal: [0, 5]} or {uniform: "
              "[-1, 1]}.");
  }
  const auto kind = static_cast<Kind>(choice_setting("distribution", entries[0].key.text, names));
  const auto number = [&](std::size_t i) {
    const YamlNode item = entries[0].value.items()[i];
    using Int = std::numeric_limits<std::int32_t>;
    return kind == Kind::integers
               ? static_cast<double>(item.parsed(integer_setting, Int::min(), Int::max()))
               : item.parsed(real_setting, -largest_real, largest_real);
  };
  const std::array arguments{number(0), number(1)};
  if (kind == Kind::normal) {
    if (arguments[1] < 0) refuse_at(node.place(), "a standard deviation cannot be negative.");
  } else if (arguments[0] > arguments[1]) {
    refuse_at(node.place(), "the lower end comes first.");
  } else if (kind == Kind::log_uniform && arguments[0] <= 0) {
    refuse_at(node.place(), "both ends of log_uniform must be positive.");
  }
  return {kind, arguments};
}

WrittenTolerance read_tolerance(const YamlNode& node) {
  WrittenTolerance tolerance;
  tolerance.place = node.place();
  for (const auto& [key, value] : node.entries({"rtol", "atol"}))
    (key.text == "rtol" ? tolerance.rtol : tolerance.atol) =
        value.parsed(real_setting, 0.0, largest_real);
  return tolerance;
}

// The keys that say which problems and variants are meant.
void read_problem_key(const std::string& key, const YamlNode& value, Benchmark& benchmark) {
  if (key == "op") benchmark.op = value.scalar();
  if (key == "variants") benchmark.variants = read_values(value);
  if (key == "params") benchmark.params = read_axes(value);
  if (key == "inputs") benchmark.inputs = read_axes(value);
  if (key == "knobs") benchmark.knobs = read_axes(value);
  if (key == "zip") benchmark.zips = read_zips(value);
  if (key == "expected") benchmark.expected = read_axes(value);
  if (key == "tolerance") benchmark.tolerance = read_tolerance(value);
  if (key != "distributions") return;
  for (const auto& [input, distribution] : value.entries())
    benchmark.distributions.emplace_back(input, read_distribution(distribution));
}

}  // namespace

Benchmark read_benchmark(const YamlNode& node, const std::filesystem::path& folder) {
  Benchmark benchmark;
  benchmark.folder = folder;
  for (const auto& [key, value] :
       node.entries({"op", "variants", "when", "params", "inputs", "knobs", "zip", "require",
                     "repeat", "timing", "input_sets", "distributions", "expected", "tolerance"})) {
    read_problem_key(key.text, value, benchmark);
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

}  // namespace gpuharness
